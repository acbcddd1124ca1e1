import { MathUtils } from "three";

/** Numbers from 0 to 1 that are the same on every visit. Each stream keeps its own place. */
export function randomStream(seed: number): () => number {
  let count = 0;
  return () => MathUtils.seededRandom(Math.imul(seed, 0x9e3779b1) + Math.imul(++count, 0x6d2b79f5));
}
