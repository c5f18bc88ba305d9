FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build

FROM node:22-bookworm-slim
# tini reaps the git processes of a job that was killed.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates git tini \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node -m 700 /data
COPY --from=build /source/package.json /source/LICENSE /opt/assay/
COPY --from=build /source/dist /opt/assay/dist
USER node
VOLUME /data
EXPOSE 8080
HEALTHCHECK --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:8080/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--", "node", "/opt/assay/dist/assay.js", "serve", "--host", "0.0.0.0", "--data", "/data"]
