export function base64Url(bytes) {
  return btoa(String.fromCharCode(...bytes))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
}

export function randomText() {
  return base64Url(crypto.getRandomValues(new Uint8Array(32)));
}
