; Loads and stores as Triton writes them: inline PTX under a predicate.
; RUN 0: check %s --fn masked --type u32
; SHOWS: PROVED
; RUN 1: check %s --fn unmasked_store --type u32
target triple = "nvptx64-nvidia-cuda"

declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

define ptx_kernel void @masked(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %out, i32 %n) "nvvm.reqntid"="32" {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %start = shl i32 %block, 5
  %i = or i32 %start, %thread
  %inside = icmp slt i32 %i, %n
  %at_a = getelementptr i32, ptr addrspace(1) %a, i32 %i
  %at_b = getelementptr i32, ptr addrspace(1) %b, i32 %i
  %at_out = getelementptr i32, ptr addrspace(1) %out, i32 %i
  %x = call i32 asm sideeffect "mov.u32 $0, 0x0; @$2 ld.global.b32 { $0 }, [ $1 + 0 ];", "=r,l,b"(ptr addrspace(1) %at_a, i1 %inside)
  %y = call i32 asm sideeffect "mov.u32 $0, 0x1; @$2 ld.global.b32 { $0 }, [ $1 + 0 ];", "=r,l,b"(ptr addrspace(1) %at_b, i1 %inside)
  %r = urem i32 %x, %y
  call void asm sideeffect "@$2 st.global.b32 [ $1 + 0 ], { $0 };", "r,l,b"(i32 %r, ptr addrspace(1) %at_out, i1 %inside)
  ret void
}

define ptx_kernel void @unmasked_store(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %out, i32 %n) "nvvm.reqntid"="32" {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %start = shl i32 %block, 5
  %i = or i32 %start, %thread
  %inside = icmp slt i32 %i, %n
  %at_a = getelementptr i32, ptr addrspace(1) %a, i32 %i
  %at_b = getelementptr i32, ptr addrspace(1) %b, i32 %i
  %at_out = getelementptr i32, ptr addrspace(1) %out, i32 %i
  %x = call i32 asm sideeffect "mov.u32 $0, 0x0; @$2 ld.global.b32 { $0 }, [ $1 + 0 ];", "=r,l,b"(ptr addrspace(1) %at_a, i1 %inside)
  %y = call i32 asm sideeffect "mov.u32 $0, 0x1; @$2 ld.global.b32 { $0 }, [ $1 + 0 ];", "=r,l,b"(ptr addrspace(1) %at_b, i1 %inside)
  %r = urem i32 %x, %y
  call void asm sideeffect "@$2 st.global.b32 [ $1 + 0 ], { $0 };", "r,l,b"(i32 %r, ptr addrspace(1) %at_out, i1 true)
  ret void
}
