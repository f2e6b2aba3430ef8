import type { DeviceBuffer, Runtime, StandInOf } from "sluice-gpu";
import wgsl, { type Frame } from "./swirl.wgsl";

export interface Simulation {
  /** Four numbers a drop: position and velocity. */
  particles: DeviceBuffer<"f32">;
  step(frame: Frame, count: number): void;
}

export async function createSimulation(gpu: Runtime, capacity: number): Promise<Simulation> {
  await gpu.kernel(wgsl).compile();
  const particles = gpu.from(scatter(capacity));
  return {
    particles,
    step(frame, count) {
      const drops = particles.view(0, count * 4);
      // #region launch
      gpu.kernel(wgsl).launch({ drops, frame }, { threads: count });
      // #endregion
    },
  };
}

const orbitOf = (drop: number): number => 0.08 + (drop % 997) / 900;

/** Starts each drop on its orbit, in one of three spiral arms. */
function scatter(count: number): Float32Array {
  const drops = new Float32Array(count * 4);
  for (let i = 0; i < count; i++) {
    const radius = orbitOf(i) + Math.random() * 0.1;
    const angle = ((i % 3) + Math.random() ** 2) * ((2 * Math.PI) / 3) - radius * 4;
    const [x, y] = [Math.cos(angle), Math.sin(angle)];
    drops.set([x * radius, y * radius, -y * 0.6, x * 0.6], i * 4);
  }
  return drops;
}

/** swirl.wgsl in JavaScript. Dry mode calls it in the kernel's place. */
export const swirlStandIn: StandInOf<typeof wgsl> = ({ drops, frame }) => {
  const { pointer, time, dt } = frame;
  for (let i = 0; i < drops.length; i += 4) {
    if ((time / 4 + ((i / 4) % 1009) / 1009) % 1 < dt / 4) {
      const [angle, orbit] = [((i / 4) % 4181) * 2.4, orbitOf(i / 4)];
      drops.set([pointer[0] + Math.cos(angle) * orbit, pointer[1] + Math.sin(angle) * orbit, 0, 0], i);
    }
    const [x, y] = [drops[i], drops[i + 1]];
    const distance = Math.hypot(pointer[0] - x, pointer[1] - y);
    const [wayX, wayY] = [(pointer[0] - x) / (distance + 0.02), (pointer[1] - y) / (distance + 0.02)];
    const stray = distance - orbitOf(i / 4);
    const spin = 0.5 + ((i / 4) % 251) / 1000;
    drops[i + 2] += (wayX * stray + wayY * spin + Math.sin(y * 5 + time * 0.7) * 0.3 - drops[i + 2]) * dt * 4;
    drops[i + 3] += (wayY * stray - wayX * spin + Math.sin(x * 5 - time * 0.5) * 0.3 - drops[i + 3]) * dt * 4;
    drops[i] += drops[i + 2] * dt;
    drops[i + 1] += drops[i + 3] * dt;
  }
};
