// Package digest has the cryptographic hashes and the makers of UUIDs.
// It is a package apart because it links crypto into a program.
package digest

import (
	"crypto/md5"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"time"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// MD5 returns the MD5 hash of s in hexadecimal.
func MD5(s string) string {
	sum := md5.Sum(vec.AsBytes(s))
	return hex.EncodeToString(sum[:])
}

// SHA1 returns the SHA-1 hash of s in hexadecimal.
func SHA1(s string) string {
	sum := sha1.Sum(vec.AsBytes(s))
	return hex.EncodeToString(sum[:])
}

// SHA256 returns the SHA-256 hash of s in hexadecimal.
func SHA256(s string) string {
	sum := sha256.Sum256(vec.AsBytes(s))
	return hex.EncodeToString(sum[:])
}

// SHA2 returns the SHA-2 hash of a size, where 0 is 256 bits, in hexadecimal.
func SHA2(s string, bits int64) (string, bool) {
	switch bits {
	case 224:
		sum := sha256.Sum224(vec.AsBytes(s))
		return hex.EncodeToString(sum[:]), true
	case 384:
		sum := sha512.Sum384(vec.AsBytes(s))
		return hex.EncodeToString(sum[:]), true
	case 512:
		sum := sha512.Sum512(vec.AsBytes(s))
		return hex.EncodeToString(sum[:]), true
	}
	return SHA256(s), bits == 0 || bits == 256
}

// CRC32 returns the IEEE checksum of s.
func CRC32(s string) int64 { return int64(crc32.ChecksumIEEE(vec.AsBytes(s))) }

// UUID returns a new UUID of version 4, which is random, or 7, which starts with the time.
func UUID(version int64) vec.Int128 {
	var random [16]byte
	_, _ = rand.Read(random[:]) // it never fails
	hi, lo := binary.BigEndian.Uint64(random[:]), binary.BigEndian.Uint64(random[8:])
	if version == 7 {
		hi = uint64(time.Now().UnixMilli())<<16 | hi&0xffff
	}
	hi, lo = hi&^0xf000|uint64(version)<<12, lo>>2|1<<63
	return vec.Int128{Hi: int64(hi ^ 1<<63), Lo: lo}
}
