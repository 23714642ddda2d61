; Neighbours reserve different registers, or have different subtargets.

target triple = "aarch64-linux-gnu"

define i64 @framed1(ptr %p, i64 %k) "frame-pointer"="all" {
  %x = load i64, ptr %p
  %y = mul i64 %x, %k
  %z = xor i64 %y, %x
  ret i64 %z
}

define i64 @leaf1(ptr %p, i64 %k) {
  %x = load i64, ptr %p
  %y = mul i64 %x, %k
  %z = xor i64 %y, %x
  ret i64 %z
}

define i64 @scalable1(ptr %p, i64 %k) "target-features"="+sve" {
  %x = load i64, ptr %p
  %y = mul i64 %x, %k
  %z = xor i64 %y, %x
  ret i64 %z
}

define i64 @framed2(ptr %p, i64 %k) "frame-pointer"="all" {
  %x = load i64, ptr %p
  %y = mul i64 %x, %k
  %z = xor i64 %y, %x
  ret i64 %z
}

define i64 @leaf2(ptr %p, i64 %k) {
  %x = load i64, ptr %p
  %y = mul i64 %x, %k
  %z = xor i64 %y, %x
  ret i64 %z
}

define i64 @scalable2(ptr %p, i64 %k) "target-features"="+sve" {
  %x = load i64, ptr %p
  %y = mul i64 %x, %k
  %z = xor i64 %y, %x
  ret i64 %z
}
