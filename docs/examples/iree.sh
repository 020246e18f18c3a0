#!/usr/bin/env bash
# Compiles four small models to SPIR-V with IREE (`pip install iree-base-compiler`), audits the
# shaders, and checks the remainder kernels.
# usage: iree.sh FOLDER
set -euo pipefail
mkdir -p "$1"
cd "$1"

compile() {
  iree-compile - --iree-hal-target-device=vulkan --iree-hal-dump-executable-binaries-to="$1" -o /dev/null
}

for form in static:4096 dynamic:?; do
  tensor="tensor<${form#*:}xi32>"
  compile "remainder_${form%:*}" <<MLIR
func.func @main(%a: $tensor, %b: $tensor) -> $tensor {
  %r = stablehlo.remainder %a, %b : $tensor
  return %r : $tensor
}
MLIR
done

compile resize <<'MLIR'
func.func @main(%x: tensor<1x23x23x3xf32>) -> tensor<1x67x67x3xf32> {
  %scale = tosa.const_shape values(dense<[3, 1, 3, 1]> : tensor<4xindex>) : () -> !tosa.shape<4>
  %zero = tosa.const_shape values(dense<0> : tensor<2xindex>) : () -> !tosa.shape<2>
  %r = tosa.resize %x, %scale, %zero, %zero mode<BILINEAR>
    : (tensor<1x23x23x3xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x67x67x3xf32>
  return %r : tensor<1x67x67x3xf32>
}
MLIR

compile convolution <<'MLIR'
func.func @main(%x: tensor<1x27x27x3xf32>, %k: tensor<3x3x3x7xf32>) -> tensor<1x27x27x7xf32> {
  %r = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f],
    window = {pad = [[1, 1], [1, 1]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
    : (tensor<1x27x27x3xf32>, tensor<3x3x3x7xf32>) -> tensor<1x27x27x7xf32>
  return %r : tensor<1x27x27x7xf32>
}
MLIR

modcheck audit . || true
modcheck check remainder_*/*.spv --op truncmod
