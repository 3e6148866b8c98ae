// An access policy on IPv4 addresses, as a list of rules: allow 10.0.0.0/16, 10.1.0.0/16 and
// 192.168.1.0/24, but deny 10.1.255.0/24.
//
//   hec check policy.mlir policy-ranges.mlir policy-leaky.mlir
func.func @allowed(%address: i32) -> i1 {
  %slash16 = arith.constant 0xFFFF0000 : i32
  %slash24 = arith.constant 0xFFFFFF00 : i32
  %net16 = arith.andi %address, %slash16 : i32
  %net24 = arith.andi %address, %slash24 : i32

  %office = arith.constant 0x0A000000 : i32
  %lab = arith.constant 0x0A010000 : i32
  %vpn = arith.constant 0xC0A80100 : i32
  %guests = arith.constant 0x0A01FF00 : i32
  %in_office = arith.cmpi eq, %net16, %office : i32
  %in_lab = arith.cmpi eq, %net16, %lab : i32
  %in_vpn = arith.cmpi eq, %net24, %vpn : i32
  %no_guest = arith.cmpi ne, %net24, %guests : i32

  %inside = arith.ori %in_office, %in_lab : i1
  %known = arith.ori %inside, %in_vpn : i1
  %allowed = arith.andi %known, %no_guest : i1
  return %allowed : i1
}
