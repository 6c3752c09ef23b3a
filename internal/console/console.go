// Package console is the interactive shell: it reads statements and its own commands, and runs them in a session.
package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"time"

	"golang.org/x/term"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/analysis"
	"github.com/sqlc-gen/sqlc-gen/internal/formats"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

// sourceName stands for what was typed, in errors.
const sourceName = "<input>"

// defaultRows is how many rows of a table are shown at first.
const defaultRows = 40

type console struct {
	*program.Process
	session *sqlcgen.Session
	flags   program.Flags

	timing bool
	// last is the latest query, for the commands that explain one.
	last *sqlcgen.Script
}

// Run reads and runs input until that ends. If it does not come from a terminal, there
// is no prompt, and a statement that fails makes the exit status 1.
func Run(ctx context.Context, process *program.Process, session *sqlcgen.Session, flags program.Flags) error {
	c := &console{Process: process, session: session, flags: flags}
	c.flags.MaxRows = defaultRows
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stdout.Fd())) {
		return c.runPiped(ctx)
	}
	// From here on Ctrl-C belongs to the statement that is running, and between statements to nobody.
	signal.Reset(os.Interrupt)
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)

	if err := c.print("End a statement with ; and try :help, or Tab to complete.\n"); err != nil {
		return err
	}
	for editor := newEditor(ctx, c); ; {
		input, err := editor.read(ctx)
		if err == nil {
			err = c.doInterruptibly(ctx, input)
		}
		if err != nil {
			return unlessEOF(err)
		}
	}
}

func unlessEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// errQuit ends the console as the end of its input does.
var errQuit = fmt.Errorf("quit: %w", io.EOF)

// doInterruptibly returns only the errors that end the console, and prints the others.
func (c *console) doInterruptibly(ctx context.Context, input string) error {
	running, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	switch err := c.do(running, input); {
	case err == nil, errors.Is(err, errQuit), ctx.Err() != nil:
		return err
	case running.Err() != nil:
		return c.print("\ninterrupted\n")
	default:
		c.Tell(err)
		return nil
	}
}

func (c *console) runPiped(ctx context.Context) error {
	var input strings.Builder
	for lines := bufio.NewReader(c.Stdin); ; {
		line, readErr := lines.ReadString('\n')
		input.WriteString(line)
		if readErr == nil && (!strings.ContainsAny(line, ";:") || !isWhole(input.String())) && strings.TrimSpace(input.String()) != "" {
			continue
		}
		if err := c.do(ctx, input.String()); errors.Is(err, errQuit) {
			return nil
		} else if err != nil && (ctx.Err() != nil || c.KeepGoing(err) != nil) {
			return err
		}
		if input.Reset(); readErr != nil {
			return unlessEOF(readErr)
		}
	}
}

// isWhole reports whether input is ready to run, and needs no further line.
func isWhole(input string) bool {
	_, _, isCommand := cutCommand(input)
	return isCommand || strings.TrimSpace(input) == "" || ast.Complete(input)
}

func (c *console) do(ctx context.Context, input string) (err error) {
	defer program.Recover(&err)
	if name, argument, ok := cutCommand(input); ok {
		return c.command(ctx, name, argument)
	}
	script, err := sqlcgen.Parse(ctx, sourceName, input)
	if err != nil || len(script.Statements) == 0 {
		return err
	}
	for _, statement := range script.Statements {
		if _, isQuery := statement.(*ast.Query); isQuery {
			c.last = &sqlcgen.Script{Name: sourceName, Statements: []ast.Statement{statement}}
		}
	}
	start := time.Now()
	if err := c.run(ctx, script); err != nil || !c.timing {
		return err
	}
	return c.print(analysis.Duration(time.Since(start)) + "\n")
}

// run makes a new call each time, as the terminal may have been resized.
func (c *console) run(ctx context.Context, script *sqlcgen.Script) error {
	call, err := c.flags.Call(c.Stdout, formats.All())
	if err != nil {
		return err
	}
	call.Plans = c.Stdout
	return c.session.Run(ctx, script, call)
}

func (c *console) runSQL(ctx context.Context, sql string) error {
	script, err := sqlcgen.Parse(ctx, sourceName, sql)
	if err != nil {
		return err
	}
	return c.run(ctx, script)
}

func (c *console) print(text string) error {
	_, err := io.WriteString(c.Stdout, text)
	return err
}
