/** Something with sharp edges to blur. @param {number} width @param {number} height @returns {ImageData} */
export function paintPicture(width, height) {
  const context = new OffscreenCanvas(width, height).getContext("2d");
  for (let stripe = 0; stripe < 12; stripe++) {
    context.fillStyle = `hsl(${30 * stripe} 70% ${stripe % 2 ? 55 : 30}%)`;
    context.fillRect((stripe * width) / 12, 0, width, height);
  }
  Object.assign(context, { fillStyle: "white", font: `bold ${height / 3}px sans-serif`, textAlign: "center" });
  context.fillText("Sluice", width / 2, 0.6 * height);
  return context.getImageData(0, 0, width, height);
}
