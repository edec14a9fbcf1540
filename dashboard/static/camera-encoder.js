// A worker. On the page's own thread a browser makes a JPEG only when it has nothing else to do.
const QUALITY = 0.8;

onmessage = async ({ data: { bitmap, stamps } }) => {
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  canvas.getContext("bitmaprenderer").transferFromImageBitmap(bitmap);
  const made = canvas.convertToBlob({ type: "image/jpeg", quality: QUALITY });
  const jpeg = await made.then((blob) => blob.arrayBuffer()).catch(() => null);
  postMessage({ jpeg, stamps });
};
