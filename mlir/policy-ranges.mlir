// The policy of policy.mlir as two ranges: 10.0.0.0 to 10.1.254.255, and 192.168.1.0 to
// 192.168.1.255.
func.func @allowed(%address: i32) -> i1 {
  %site_first = arith.constant 0x0A000000 : i32
  %site_end = arith.constant 0x0A01FF00 : i32
  %from_site = arith.cmpi uge, %address, %site_first : i32
  %to_site = arith.cmpi ult, %address, %site_end : i32
  %in_site = arith.andi %from_site, %to_site : i1

  %vpn_first = arith.constant 0xC0A80100 : i32
  %vpn_size = arith.constant 256 : i32
  %offset = arith.subi %address, %vpn_first : i32
  %in_vpn = arith.cmpi ult, %offset, %vpn_size : i32

  %allowed = arith.ori %in_site, %in_vpn : i1
  return %allowed : i1
}
