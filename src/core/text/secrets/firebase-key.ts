// Tells the Google API key in a Firebase app's settings from other Google keys.
// Firebase has every copy of the app carry that key, so it is public, and no secret store can hide it.

import type { Span } from "./values.ts";

/** How far around the key the other settings are looked for. */
const REACH = 1500;
/** Android's `google-services.json`. */
const ANDROID_FIELD = /"api_key":\s*\[\s*\{\s*"current_key":\s*"$/;
/** Apple's `GoogleService-Info.plist`. */
const APPLE_FIELD = /<key>API_KEY<\/key>\s*<string>$/;
/** The options of the libraries for the web and for Flutter. The group holds the fields before the key. */
const OPTION = /[{(]([^{}()]*)\bapiKey\\?["']?:\s*\\?["']$/;
const REST_OF_OPTIONS = /^[^{}()]*(?=[})])/;
/** An app's id, or the domain at which its users sign in. */
const SIGN_OF_APP = /\b1:\d+:(?:web|android|ios):[\da-f]+|\.firebaseapp\.com\b/;

/** Whether the key is a field of such settings. One that only stands near them may be for any service. */
export function isFirebaseAppKey(text: string, { start, end }: Span): boolean {
  if (!text.startsWith("AIza", start)) return false;
  const before = text.slice(Math.max(0, start - REACH), start);
  const after = text.slice(end, end + REACH);
  if (ANDROID_FIELD.test(before)) return true;
  if (APPLE_FIELD.test(before)) return SIGN_OF_APP.test(before + after);
  const [earlier, later] = [OPTION.exec(before)?.[1], REST_OF_OPTIONS.exec(after)?.[0]];
  return earlier !== undefined && later !== undefined && SIGN_OF_APP.test(earlier + later);
}
