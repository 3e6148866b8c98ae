"""Usage: generate.py nest|chain SIZE OP. Prints a function that is too long to keep in a file."""

import sys

kind, size, op = sys.argv[1], int(sys.argv[2]), sys.argv[3]
print("func.func @f(%v0: i32, %y: i32, %c: i1, %out: memref<i32>) {")
if kind == "nest":
    print("scf.if %c {\n" * size, f"%v = arith.{op} : i32")
    print("memref.store %v, %out[] : memref<i32>", "}" * size)
else:
    print(*(f"%v{i + 1} = arith.muli %v{i}, %v{i} : i32" for i in range(size)), sep="\n")
    print(f"%v = arith.{op.replace('%v0', f'%v{size}')} : i32")
    print("memref.store %v, %out[] : memref<i32>")
print("return }")
