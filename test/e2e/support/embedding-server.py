"""Serves all-MiniLM-L6-v2 on loopback, as OpenAI's /embeddings. Prints its port."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
PADDING = 0
tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model_quantized.onnx"))


def embed(text):
    ids = numpy.array([[id for id in tokenizer.encode(text).ids if id != PADDING][:256]], dtype="int64")
    inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": 0 * ids}
    return session.run(None, inputs)[0][0].mean(axis=0).tolist()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["content-length"])))["input"]
        data = [{"index": index, "embedding": embed(text)} for index, text in enumerate(texts)]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"data": data}).encode())

    def log_message(self, *_):
        pass


server = HTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()
