import { unitOf } from "./painters.ts";

type Point = [number, number];

const ARROWS: Record<string, Point | undefined> = {
  ArrowLeft: [-0.2, 0],
  ArrowRight: [0.2, 0],
  ArrowUp: [0, 0.2],
  ArrowDown: [0, -0.2],
};

/** Returns where the drops should gather: at the pointer, where the keys have led, or else on a slow wander. */
export function steer(canvas: HTMLCanvasElement): (time: number) => Point {
  let chosen: Point | undefined;
  canvas.onpointermove = canvas.onpointerdown = ({ offsetX, offsetY }) => {
    const { clientWidth: width, clientHeight: height } = canvas;
    const unit = unitOf(width, height);
    chosen = [(offsetX - width / 2) / unit, (height / 2 - offsetY) / unit];
  };
  canvas.onkeydown = (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const moved = (axis: number) => Math.max(-1.2, Math.min((chosen?.[axis] ?? 0) + arrow[axis], 1.2));
    chosen = [moved(0), moved(1)];
  };
  canvas.onpointerleave = canvas.onblur = () => (chosen = undefined);
  return (time) => chosen ?? [Math.sin(time * 0.45) * 0.4, 0.1 + Math.sin(time * 0.7) * 0.15];
}
