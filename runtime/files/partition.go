package files

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// nullFolder is how Hive spells a NULL partition value. Some tools write NULL instead.
const nullFolder = "__HIVE_DEFAULT_PARTITION__"

// folder is one name=value element of a path.
type folder struct {
	name, value string
	null        bool
}

func foldersOf(path string) []folder {
	var folders []folder
	for element := range strings.SplitSeq(filepath.Dir(path), string(filepath.Separator)) {
		if name, value, ok := strings.Cut(element, "="); ok && name != "" {
			folders = append(folders, folder{unescape(name), unescape(value), value == nullFolder || value == "NULL"})
		}
	}
	return folders
}

// unescape leaves text alone that has a percent sign of its own.
func unescape(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}

// appendFolder appends name=value, escaped so that it is one harmless element of a path on any system.
func appendFolder(dst []byte, field vec.Field, v vec.Value) []byte {
	dst = append(appendEscaped(dst, field.Name), '=')
	if v.Null {
		return append(dst, nullFolder...)
	}
	return appendEscaped(dst, vec.AsString(spell.Append(nil, field.Type, v)))
}

func appendEscaped(dst []byte, s string) []byte {
	for i, c := range []byte(s) {
		misread := i == 0 && (c == '.' || s == nullFolder || s == "NULL") || i == len(s)-1 && (c == '.' || c == ' ')
		if misread || c < ' ' || strings.IndexByte("\"#%'*/:<=>?[\\]^{|}\x7f", c) >= 0 {
			dst = fmt.Appendf(dst, "%%%02X", c)
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}

// folderFor returns the innermost folder that gives the named column its value.
func (f *File) folderFor(name string) (found folder, ok bool) {
	for _, folder := range f.folders {
		if strings.EqualFold(folder.name, name) {
			found, ok = folder, true
		}
	}
	return found, ok
}

// guess returns a type other than text only if that type spells the value the same way.
func (f folder) guess() vec.Field {
	if f.null || f.value == "" {
		return vec.Field{Name: f.name}
	}
	for _, id := range []vec.ID{vec.BigInt, vec.Date, vec.Timestamp} {
		if v, ok := spell.TryParse(id.Type(), f.value); ok && string(spell.Append(nil, id.Type(), v)) == f.value {
			return vec.Field{Name: f.name, Type: id.Type()}
		}
	}
	return vec.Field{Name: f.name, Type: vec.Varchar.Type()}
}

func (f folder) parse(t vec.Type) (vec.Value, error) {
	if f.null || f.value == "" && t.Kind() != vec.TextKind {
		return vec.NullValue, nil
	}
	v, err := spell.Parse(t, f.value)
	if err != nil {
		return v, fmt.Errorf("partition column %s: %w", vec.QuoteName(f.name), err)
	}
	return v, nil
}

// guessPartitions infers the partition columns from all the files' paths.
func guessPartitions(files []*File) []vec.Field {
	var fields []vec.Field
	for _, file := range files {
		for _, folder := range file.folders {
			fields = MergeFields(fields, []vec.Field{folder.guess()})
		}
	}
	return settle(fields)
}
