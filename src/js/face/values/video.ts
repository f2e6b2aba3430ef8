// Video frames as arguments, for `texture_external`.

import { className, messageOf } from "../errors.js";

type Video = VideoFrame | HTMLVideoElement | GPUExternalTexture;

export const VIDEO_CLASSES = ["VideoFrame", "HTMLVideoElement", "GPUExternalTexture"];
/** `HTMLMediaElement.HAVE_CURRENT_DATA`, which a worker lacks. */
const HAVE_CURRENT_DATA = 2;

interface ImportedVideo {
  /** A `GPUExternalTexture`, except on a dry device. */
  texture: object;
  isPlaying: boolean;
  /** A copy of the frame, which the wasm closes when it is done with the launch. */
  held?: VideoFrame;
}

/**
 * For a video that cannot be used, this gives a description for the error. With `isForLater`, the texture comes from a
 * copy of the frame, so that it outlives both the app's own frame and the current task.
 */
export function importVideo(video: Video, device: GPUDevice | undefined, isForLater: boolean): ImportedVideo | string {
  const name = className(video);
  if (name === "GPUExternalTexture") return { texture: video, isPlaying: false };
  const [frame, element] = [video as VideoFrame, video as HTMLVideoElement];
  if (name === "VideoFrame" && frame.codedWidth === 0) return "a closed VideoFrame";
  const isElement = name === "HTMLVideoElement";
  if (isElement && (element.readyState < HAVE_CURRENT_DATA || element.videoWidth === 0)) {
    return "an HTMLVideoElement that has no frame yet";
  }
  const isPlaying = isElement && !element.paused && !element.ended;
  if (!device) return { texture: video, isPlaying };

  let held: VideoFrame | undefined;
  try {
    if (isForLater) held = isElement ? new VideoFrame(element) : frame.clone();
    return { texture: device.importExternalTexture({ source: held ?? frame }), isPlaying, held };
  } catch (error) {
    held?.close();
    return `a video that the browser cannot import: ${messageOf(error)}`;
  }
}
