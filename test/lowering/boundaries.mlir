// Bufferization of function boundaries with each layout, and the passes that change them further.

// DEFINE: %{opt} = hec opt --hec-unknown=error %s
// DEFINE: %{bufferize} = bufferize-function-boundaries function-boundary-type-conversion
// RUN: %{opt} --one-shot-bufferize='%{bufferize}=infer-layout-map' | FileCheck %s --check-prefix=STRIDED
// RUN: %{opt} --one-shot-bufferize='%{bufferize}=fully-dynamic-layout-map' | FileCheck %s --check-prefix=STRIDED
// RUN: %{opt} --one-shot-bufferize='%{bufferize}=identity-layout-map' --drop-equivalent-buffer-results \
// RUN:   --buffer-results-to-out-params='hoist-static-allocs modify-public-functions' | FileCheck %s

// Without the boundaries, and only for some dialects.
// RUN: %{opt} --one-shot-bufferize | FileCheck %s --check-prefix=INNER
// RUN: %{opt} --one-shot-bufferize=dialect-filter=linalg,bufferization | FileCheck %s --check-prefix=INNER
// INNER: bufferization.to_tensor

// STRIDED: @update(%{{.*}}: memref<8xf32, strided<[?], offset: ?>>
// CHECK: @update(%{{.*}}: memref<8xf32>, %{{.*}}: index, %{{.*}}: f32) {
func.func private @update(%t: tensor<8xf32>, %i: index, %x: f32) -> tensor<8xf32> {
  %r = tensor.insert %x into %t[%i] : tensor<8xf32>
  return %r : tensor<8xf32>
}

// CHECK: @main({{.*}}, %{{.*}}: f32, %{{.*}}: memref<8xf32>) {
func.func @main(%t: tensor<8xf32> {bufferization.writable = false}, %i: index, %x: f32) -> tensor<8xf32> {
  %u = call @update(%t, %i, %x) : (tensor<8xf32>, index, f32) -> tensor<8xf32>
  %empty = tensor.empty() : tensor<8xf32>
  %sum = linalg.add ins(%t, %u : tensor<8xf32>, tensor<8xf32>) outs(%empty : tensor<8xf32>) -> tensor<8xf32>
  %any = tensor.cast %u : tensor<8xf32> to tensor<*xf32>
  call @printMemrefF32(%any) : (tensor<*xf32>) -> ()
  return %sum : tensor<8xf32>
}

func.func private @printMemrefF32(tensor<*xf32>)
