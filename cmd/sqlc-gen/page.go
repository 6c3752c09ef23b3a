package main

import (
	"bytes"
	"io"
	"os"

	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

// checkPage keeps --html from overwriting the SQL.
func (o *options) checkPage(path string) error {
	if sameFile(path, o.file) || sameFile(path, o.Init) {
		return program.Usagef("--html names the script itself")
	}
	return nil
}

// writePage touches no file until the whole page is ready.
func writePage(path string, render func(io.Writer) error) error {
	var page bytes.Buffer
	if err := render(&page); err != nil {
		return err
	}
	return os.WriteFile(path, page.Bytes(), 0o666)
}
