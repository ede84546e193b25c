import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

/** How the panel shows a frame who it is. A page that learns its own origin's can pose to no other. */
export function passwordFor(origin: string, secret: string): string {
  return bytesToHex(sha256(utf8ToBytes(`${origin} ${secret}`)));
}
