package program

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/output"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// ErrSeveralResults says that -o was given for more than one result, of which only the last would be kept.
var ErrSeveralResults = Usagef("-o takes one result, and the script gives several; name the statement to run, or use COPY")

// Call returns the call that gives parameters and prints results as the flags say.
func (f *Flags) Call(stdout io.Writer, formats files.Formats) (Call, error) {
	call, name := Call{Args: f.Params.Value}, strings.ToLower(f.Format)
	toFile := f.Output != "" && f.Output != "-"
	screen, terminal := screenOf(stdout)
	if terminal {
		screen.MaxRows = f.MaxRows
	}
	switch {
	case name != "":
	case toFile && formats.Of(f.Output) != nil:
		name = files.NameOf(f.Output).Extension
	case toFile && files.NameOf(f.Output).Extension != "":
		return call, Usagef("the name %q does not tell the format; give --format", f.Output)
	case toFile:
		name = "csv"
	case terminal:
		name = "table"
	default:
		name, call.Plans = "csv", stdout
	}
	if name == "table" && !toFile {
		call.Plans = stdout
	}
	format, printable := formats.Named(name), slices.Contains(output.Names, name)
	switch {
	case format == nil && !printable:
		return call, Usagef("there is no format %q; the formats are %s and parquet", name, strings.Join(output.Names, ", "))
	case toFile && format == nil:
		call.Results = toPath(f.Output, printed{name: name})
	case toFile:
		call.Results = toPath(f.Output, format)
	case printable:
		call.Results = toWriter(stdout, printed{name: name, screen: screen})
	case terminal:
		return call, Usagef("%s is not for a terminal; give -o or redirect the output", name)
	default:
		call.Results = toBuffer(stdout, format)
	}
	return call, nil
}

func screenOf(w io.Writer) (screen output.Screen, terminal bool) {
	file, ok := w.(interface{ Fd() uintptr })
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return screen, false
	}
	screen.Width, _, _ = term.GetSize(int(file.Fd())) // 0 is no limit
	screen.Color = os.Getenv("NO_COLOR") == ""
	return screen, true
}

// printed is a format of package output, which can only be written.
type printed struct {
	files.Format
	name   string
	screen output.Screen
}

func (p printed) NewWriter(w io.Writer, fields []vec.Field, options files.Options) (files.Writer, error) {
	if err := options.Check(p.name); err != nil {
		return nil, err
	}
	return output.New(p.name, w, fields, p.screen)
}

func toPath(path string, format files.Format) Results {
	written := false
	return func(ctx context.Context, fields []vec.Field) (files.Output, error) {
		if written {
			return nil, ErrSeveralResults
		}
		out, err := files.Create(ctx, files.Target{Path: path, Format: format}, fields)
		if err != nil {
			return nil, err
		}
		return committing{out, func() error { written = true; return out.Commit() }, out.Abort}, nil
	}
}

func toWriter(w io.Writer, format files.Format) Results {
	return func(_ context.Context, fields []vec.Field) (files.Output, error) {
		writer, err := format.NewWriter(w, fields, nil)
		if err != nil {
			return nil, err
		}
		return Output(writer, writer.Close), nil
	}
}

// toBuffer is toWriter for a format that may write its start at once, which a query that starts again must not repeat.
func toBuffer(w io.Writer, format files.Format) Results {
	return func(ctx context.Context, fields []vec.Field) (files.Output, error) {
		buffer := bufio.NewWriter(w)
		out, err := toWriter(buffer, format)(ctx, fields)
		return Output(out, func() error { return errors.Join(out.Commit(), buffer.Flush()) }), err
	}
}

// Output returns a destination that gives its rows to sink, and calls done if they all came.
func Output(sink vec.Sink, done func() error) files.Output { return committing{sink, done, func() {}} }

type committing struct {
	vec.Sink
	commit func() error
	abort  func()
}

func (c committing) Commit() error { return c.commit() }
func (c committing) Abort()        { c.abort() }
