"""Prints what NVIDIA's evaluator (PyPI: flip-evaluator) gives for the pictures in tests/suite/compare.rs."""

import flip_evaluator
import numpy as np

y, x, c = np.mgrid[0:300, 0:520, 0:3]
rings = (x * x + y * y) // (300 + 100 * c) % 256
others = {
    "darker": rings * 9 // 10,
    "shifted": np.roll(rings, 1, axis=1),
    "patched": np.where((x >= 200) & (x < 236) & (y >= 200) & (y < 236), 255, rings),
}
for name, other in others.items():
    errors, mean, _ = flip_evaluator.evaluate(rings / 255, other / 255, "LDR", applyMagma=False)
    print(f"{name}: mean {mean:.6f}, p99 {np.percentile(errors, 99):.4f}")
