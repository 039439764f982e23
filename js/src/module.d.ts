/** The WebAssembly module in Base64, which `build.js` writes. */
declare const base64: string;
export default base64;
