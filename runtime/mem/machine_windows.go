package mem

import (
	"syscall"
	"unsafe"
)

func available() uint64 {
	var status struct { // MEMORYSTATUSEX
		length, load uint32
		physical     uint64
		_            [6]uint64
	}
	status.length = uint32(unsafe.Sizeof(status))
	_, _, _ = syscall.NewLazyDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx").Call(uintptr(unsafe.Pointer(&status))) // a failure leaves 0
	return status.physical
}
