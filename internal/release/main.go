// Command release builds the archives of sqlc-gen, and their checksums. Run it at the top of the module:
//
//	go run ./internal/release
//
// The programs are built without cgo, so they need no library and work with any Go
// toolchain that is new enough. They run compiled queries in child processes.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"debug/buildinfo"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	folder := flag.String("o", "dist", "write the archives to `DIR`")
	targets := flag.String("targets", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64", "build for each `OS/ARCH` in a list")
	flag.Parse()
	if err := release(*folder, strings.Split(*targets, ",")); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(folder string, targets []string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, target := range targets {
		name, archive, err := buildArchive(target)
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, name), archive, 0o666)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(folder, name))
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), sums, 0o666)
}

func buildArchive(target string) (name string, archive []byte, err error) {
	stage, err := os.MkdirTemp("", "sqlc-gen-release")
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()

	system, arch, _ := strings.Cut(target, "/")
	program, extension, pack := "sqlc-gen", ".tar.gz", packTar
	if system == "windows" {
		program, extension, pack = "sqlc-gen.exe", ".zip", packZip
	}
	top := filepath.Join(stage, "sqlc-gen")
	version, err := build(filepath.Join(top, program), system, arch)
	if err != nil {
		return "", nil, err
	}
	var packed bytes.Buffer
	if err = addManual(top); err == nil {
		err = pack(&packed, os.DirFS(stage))
	}
	return fmt.Sprintf("sqlc-gen_%s_%s_%s%s", version, system, arch, extension), packed.Bytes(), err
}

// build returns the version that Go stamps on the program, which comes from the tag or commit.
func build(path, system, arch string) (version string, err error) {
	command := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", path, "./cmd/sqlc-gen")
	command.Env, command.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
	if err := command.Run(); err != nil {
		return "", err
	}
	info, err := buildinfo.ReadFile(path)
	if err != nil {
		return "", err
	}
	return strings.Trim(info.Main.Version, "()"), nil
}

func addManual(folder string) error {
	for _, name := range []string{"LICENSE", "README.md"} {
		text, err := os.ReadFile(name)
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, name), text, 0o644)
		}
		if err != nil {
			return err
		}
	}
	return os.CopyFS(filepath.Join(folder, "docs"), os.DirFS("docs"))
}

func packTar(w io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
}

func packZip(w io.Writer, files fs.FS) error {
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(files), archive.Close())
}
