// The safetensors format: the length of a header in 8 bytes, the header as JSON, and then the tensors' bytes.

/**
 * @param {import("sluice-gpu").DeviceBuffer<"u8">} file all of the file, on the GPU
 * @returns {Promise<(name: string) => import("sluice-gpu").DeviceBuffer<"f32">>} gives a tensor, as a view of `file`
 */
export async function openSafetensors(file) {
  const [headerLength] = file.length < 8 ? [Infinity] : await file.view(0, 4).as("u32").read();
  const dataStart = 8 + headerLength;
  if (dataStart > file.length) throw new Error("this is not a safetensors file, or it is cut short");
  const header = JSON.parse(new TextDecoder().decode(await file.view(8, headerLength).read()));

  const ends = Object.values(header).map(({ data_offsets }) => data_offsets?.[1] ?? 0);
  const fullLength = dataStart + Math.max(...ends);
  if (fullLength > file.length) throw new Error(`it is cut short, at ${file.length} of ${fullLength} bytes`);

  return (name) => {
    if (header[name]?.dtype !== "F32") throw new Error(`it has no F32 tensor named ${name}`);
    const [start, end] = header[name].data_offsets;
    return file.view(dataStart + start, end - start).as("f32");
  };
}
