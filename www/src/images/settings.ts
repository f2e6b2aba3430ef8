import type { Look } from "./grade.wgsl";

export interface Settings extends Look {
  /** Of the blur, in pixels. */
  radius: number;
  outline: number;
  threshold: number;
}

/** The result is then the source, pixel for pixel. */
export const NEUTRAL: Settings = {
  radius: 0,
  outline: 0,
  bloom: 0,
  threshold: 0.7,
  exposure: 0,
  contrast: 0,
  saturation: 0,
  warmth: 0,
  vignette: 0,
};

/** A first visit begins with the first of these. */
export const PRESETS: Record<string, Settings> = {
  Glow: { ...NEUTRAL, bloom: 1, threshold: 0.65, contrast: 0.2, saturation: 0.3, warmth: 0.1, vignette: 0.45 },
  Neon: { ...NEUTRAL, radius: 1, outline: 0.9, bloom: 1.6, threshold: 0.3, exposure: 1, saturation: 0.8, warmth: -0.5 },
  Haze: { ...NEUTRAL, radius: 8, bloom: 0.6, threshold: 0.5, exposure: 0.3, contrast: -0.2, warmth: 0.3 },
  Noir: { ...NEUTRAL, bloom: 0.4, exposure: 0.6, contrast: 0.5, saturation: -1, vignette: 0.8 },
  None: NEUTRAL,
};
