"""Usage: tree.py DEPTH TYPE LEAF  Prints functions that each call the next twice, down to LEAF."""

import sys

depth, ty, leaf = int(sys.argv[1]), sys.argv[2], sys.argv[3]
for k in range(depth):
    print(f"""func.func {"private" if k else ""} @f{k}(%x: {ty}) -> {ty} {{
  %unused = arith.constant {k} : i32
  %t = call @f{k + 1}(%x) : ({ty}) -> {ty}
  %y = call @f{k + 1}(%t) : ({ty}) -> {ty}
  return %y : {ty}
}}""")
print(f"func.func private @f{depth}(%x: {ty}) -> {ty} {{\n  {leaf} : {ty}\n}}")
