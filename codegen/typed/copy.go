package typed

import (
	"bytes"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/codegen"
	"github.com/sqlc-gen/sqlc-gen/codegen/gopkg"
)

// copyMark names a constant that only this version's private copy has.
func (g *generator) copyMark() string { return "Copy" + strings.ToUpper(g.Runtime.Hash()) }

// addRuntime adds the private copy of what all the module's generated files need, and a note of any libraries that it lacks.
func (g *generator) addRuntime(o *Output) error {
	if !g.pkg.HasCopy() {
		return nil
	}
	users, err := g.otherGenerated(o)
	if err != nil {
		return err
	}
	needed, err := g.Runtime.Copy(g.pkg.RuntimePath, slices.AppendSeq(users, maps.Values(o.Files))...)
	if err != nil {
		return err
	}
	if missing := g.Runtime.Libraries(needed, g.pkg.Has); len(missing) > 0 {
		o.Notes = append(o.Notes, "reading files needs libraries: go get "+strings.Join(missing, " "))
	}
	needed["copy.go"] = fmt.Appendf(nil, "package runtime\n\n// %s is named by the code that was generated for this copy.\nconst %[1]s = true\n", g.copyMark())
	dir := gopkg.Shorten(g.pkg.CopyDir())
	for name, text := range needed {
		if text = append([]byte("// "+codegen.Header+"\n\n"), text...); path.Ext(name) == ".go" {
			text = withLanguage(text, g.pkg.Module)
		}
		o.Files[filepath.Join(dir, filepath.FromSlash(name))] = text
	}
	err = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && o.Files[name] == nil && checkOurs(name) == nil {
			o.Files[name] = nil
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// otherGenerated returns the text of the module's generated files that o does not replace, as far as their imports can be read.
func (g *generator) otherGenerated(o *Output) (texts [][]byte, err error) {
	err = filepath.WalkDir(g.pkg.Dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && name != g.pkg.Dir && !holdsPackages(name) {
			return fs.SkipDir // a folder that cannot be read is not built either
		}
		if strings.HasSuffix(name, outputSuffix) && o.Files[gopkg.Shorten(name)] == nil {
			if text, err := os.ReadFile(name); err == nil && gopkg.IsGenerated(text) {
				texts = append(texts, fmt.Appendf(nil, "package p\nimport (\n%s\n)", bytes.Join(runtimeImport.FindAll(text, -1), []byte("\n"))))
			}
		}
		return nil
	})
	return texts, err
}

var runtimeImport = regexp.MustCompile(`"[\w./~-]+/` + gopkg.CopyFolder + `[\w/]*"`)

// holdsPackages reports whether the go command takes a subfolder for a part of the module.
func holdsPackages(dir string) bool {
	name := filepath.Base(dir)
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err != nil && name != "testdata" && name != "vendor" && !strings.ContainsAny(name[:1], "._")
}

// language is the version of Go that generated code and the runtime are written in.
const language = "go1.26"

var buildConstraint = regexp.MustCompile(`(?m)^//go:build (.*)$`)

// withLanguage lets a file that starts with our header compile in a module of an older Go.
func withLanguage(text []byte, m gopkg.Module) []byte {
	if version.Compare(version.Lang(m.Language()), language) >= 0 {
		return text
	}
	if match := buildConstraint.FindSubmatch(text); match != nil {
		terms := string(match[1])
		if strings.Contains(terms, "||") {
			terms = "(" + terms + ")"
		}
		return bytes.Replace(text, match[0], []byte("//go:build "+language+" && "+terms), 1)
	}
	return bytes.Replace(text, []byte("\n\n"), []byte("\n\n//go:build "+language+"\n\n"), 1)
}
