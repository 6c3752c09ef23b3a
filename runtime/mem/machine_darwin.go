package mem

import (
	"encoding/binary"
	"syscall"
)

func available() uint64 {
	var bytes [8]byte
	value, _ := syscall.Sysctl("hw.memsize") // it drops a last byte of zero
	copy(bytes[:], value)
	return binary.LittleEndian.Uint64(bytes[:])
}
