"""Layers at real sizes, as loops that both hec and mlir-runner can run."""

from dataclasses import dataclass

LOWERING = [
    "--convert-linalg-to-loops",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


@dataclass(frozen=True)
class Layer:
    name: str
    op: str
    # Those of the two inputs and of the output.
    shapes: tuple[str, str, str]

    def types(self) -> list[str]:
        return [f"memref<{shape}xf32>" for shape in self.shapes]

    def function(self, start: float) -> str:
        """Sums from `start`. The call keeps hec from comparing single cells instead of running it."""
        a, b, c = self.types()
        return f"""
func.func private @sum(%a: {a}, %b: {b}, %c: {c}, %start: f32) {{
  linalg.fill ins(%start : f32) outs(%c : {c})
  {self.op} ins(%a, %b : {a}, {b}) outs(%c : {c})
  return
}}
func.func @layer(%a: {a}, %b: {b}, %c: {c}) {{
  %start = arith.constant {start} : f32
  call @sum(%a, %b, %c, %start) : ({a}, {b}, {c}, f32) -> ()
  return
}}
"""

    def timed(self) -> str:
        """A program that fills new buffers, runs the layer, and prints the seconds of both."""
        buffers = "".join(
            f"  %{name} = memref.alloc() : {ty}\n"
            f"  linalg.fill ins(%half : f32) outs(%{name} : {ty})\n"
            for name, ty in zip("abc", self.types(), strict=True)
        )
        return f"""{self.function(0.0)}
func.func private @rtclock() -> f64
func.func private @printF64(f64)
func.func private @printMemrefShapeF32(memref<*xf32>) attributes {{llvm.emit_c_interface}}
func.func private @keep(%c: {self.types()[2]}) {{
  %any = memref.cast %c : {self.types()[2]} to memref<*xf32>
  call @printMemrefShapeF32(%any) : (memref<*xf32>) -> ()
  return
}}
func.func @main() {{
  %half = arith.constant 0.5 : f32
  %start = call @rtclock() : () -> f64
{buffers}  call @layer(%a, %b, %c) : ({", ".join(self.types())}) -> ()
  %end = call @rtclock() : () -> f64
  call @keep(%c) : ({self.types()[2]}) -> ()
  %seconds = arith.subf %end, %start : f64
  call @printF64(%seconds) : (f64) -> ()
  return
}}
"""


LAYERS = [
    Layer("product of 512 by 512 by 512", "linalg.matmul", ("512x512", "512x512", "512x512")),
    Layer(
        "convolution of 64 channels of 56 by 56",
        "linalg.conv_2d_nchw_fchw",
        ("1x64x58x58", "64x64x3x3", "1x64x56x56"),
    ),
]
