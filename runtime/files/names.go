package files

import (
	"path/filepath"
	"slices"
	"strings"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

var compressions = map[string]string{"gz": "gzip", "gzip": "gzip", "zst": "zstd", "zstd": "zstd", "bz2": "bzip2", "deflate": "zlib"}

// Name is a file's name taken apart: Logs.JSONL.gz is Logs, jsonl and gzip.
type Name struct {
	Stem, Extension, Compression string
}

// NameOf takes apart the last element of path.
func NameOf(path string) Name {
	stem, extension := cutExtension(filepath.Base(path))
	compression, compressed := compressions[extension]
	if compressed {
		stem, extension = cutExtension(stem)
	}
	return Name{stem, extension, compression}
}

func cutExtension(name string) (stem, extension string) {
	extension = filepath.Ext(name)
	return strings.TrimSuffix(name, extension), strings.ToLower(strings.TrimPrefix(extension, "."))
}

// Hidden reports whether a folder's entry is a marker, a checksum or otherwise
// not data. A partition folder is data even if its column starts with an underscore.
func Hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "_$folder$") ||
		strings.HasPrefix(name, "_") && !strings.Contains(name, "=")
}

// Formats is a set of formats to choose from.
type Formats []Format

// Named returns the format with the given name or extension, in any letter case, or nil.
func (formats Formats) Named(name string) Format {
	name = strings.ToLower(name)
	for _, f := range formats {
		if f.Name() == name || slices.Contains(f.Extensions(), name) {
			return f
		}
	}
	return nil
}

// Of returns the format that a path's extension names, or nil.
func (formats Formats) Of(path string) Format { return formats.Named(NameOf(path).Extension) }

func (formats Formats) String() string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.Name()
	}
	return strings.Join(names, ", ")
}
