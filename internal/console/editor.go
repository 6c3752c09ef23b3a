package console

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reeflective/readline"
	"github.com/reeflective/readline/inputrc"
	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/runtime/output"
)

const prompt = "sql> "

// editor reads input from the terminal.
type editor struct {
	*readline.Shell
	color bool
	// cursorRow is where the last drawing left the cursor, from the prompt down.
	cursorRow int
}

func newEditor(ctx context.Context, c *console) *editor {
	e := &editor{Shell: readline.NewShell(inputrc.WithApp("sqlc-gen")), color: os.Getenv("NO_COLOR") == ""}
	for name, on := range map[string]bool{
		"enable-bracketed-paste": true, "completion-ignore-case": true,
		"input-meta": true, "output-meta": true, "convert-meta": false,
		"cursor-position-probe": false, // see makeRoom
	} {
		e.Config.Vars[name] = on
	}
	e.Config.Vars["comment-begin"] = "\x00" // the library would colour comments by a pattern
	e.Prompt.Primary(func() string { return e.paint(promptStyle, prompt) })
	e.Prompt.Secondary(func() string { return "" })
	e.AcceptMultiline = func(line []rune) bool { return isWhole(string(line)) }
	e.PasteTransformer = func(text string) string { return output.Printable(text, "\n\t") }
	e.SyntaxHighlighter = func(line []rune) string {
		e.makeRoom(line)
		return e.highlight(string(line))
	}
	e.Completer = func(line []rune, cursor int) readline.Completions {
		before := string(line[:cursor])
		return e.menu(before, c.complete(ctx, before, string(line[cursor:])))
	}
	e.bindKeys()
	if path, err := historyPath(); err != nil {
		c.Warn("history is not kept: " + err.Error())
	} else {
		e.History.AddFromFile("history", path)
	}
	return e
}

// bindKeys has the arrows move within a statement of several lines, and Tab show its choices.
func (e *editor) bindKeys() {
	for keys, action := range map[string]string{
		`\e[A`: "up-line-or-history", `\eOA`: "up-line-or-history", `\e[B`: "down-line-or-history", `\eOB`: "down-line-or-history",
		`\t`: "menu-complete",
	} {
		_ = e.Config.Bind("emacs", inputrc.Unescape(keys), action, false) // it cannot fail
	}
}

// historyPath is $SQLC_GEN_HISTORY, or else a file in the user's configuration folder.
func historyPath() (string, error) {
	if path := os.Getenv("SQLC_GEN_HISTORY"); path != "" {
		return path, nil
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(config, "sqlc-gen")
	return filepath.Join(folder, "history"), os.MkdirAll(folder, 0o700)
}

// read returns the next input, or "" if that is abandoned with Ctrl-C.
func (e *editor) read(ctx context.Context) (string, error) {
	state, err := term.GetState(int(os.Stdin.Fd()))
	if err != nil {
		return "", err
	}
	var input string
	done := make(chan error, 1)
	go func() {
		var err error
		e.cursorRow = 0
		input, err = e.Readline()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", errors.Join(ctx.Err(), term.Restore(int(os.Stdin.Fd()), state))
	case err := <-done:
		if errors.Is(err, readline.ErrInterrupt) {
			return "", nil
		}
		return input, err
	}
}

// makeRoom scrolls until there is an empty row beneath the input, which the library needs in order to draw.
// Left to itself it would ask the terminal for the cursor's place at each key, which drops
// what is typed meanwhile, and never ends if no answer comes.
func (e *editor) makeRoom(line []rune) {
	width, height, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil || width == 0 {
		return
	}
	rows := func(text []rune) (n int) {
		for row := range strings.SplitSeq(string(text), "\n") {
			n += (len(prompt)+uniseg.StringWidth(row))/width + 1
		}
		return n
	}
	if below := min(rows(line)-e.cursorRow, height-1); below > 0 {
		fmt.Printf("%s\x1b[%dA", strings.Repeat("\x1bD", below), below) // down with scrolling, then back up
	}
	e.cursorRow = rows(line[:min(e.Cursor().Pos(), len(line))]) - 1
}

// menu inserts the only candidate itself, or else adapts them to the library. That replaces a
// prefix which must be ASCII and not empty, and offers only the values that start with it.
func (e *editor) menu(before string, m completion) readline.Completions {
	if len(m.candidates) == 1 {
		end := e.Cursor().Pos()
		start := end - utf8.RuneCountInString(m.typed)
		e.Line().Cut(start, end)
		e.Cursor().Set(start)
		e.Cursor().InsertAt([]rune(m.candidates[0].text)...)
		return readline.Completions{}
	}
	kept := len(strings.TrimRightFunc(m.typed, func(r rune) bool { return r <= unicode.MaxASCII }))
	lead := ""
	if m.typed == "" && before != "" && before[len(before)-1] <= unicode.MaxASCII {
		lead = before[len(before)-1:]
	}
	var values []readline.Completion
	for _, c := range m.candidates {
		values = append(values, readline.Completion{Value: lead + c.text[kept:], Display: c.text, Tag: c.group})
	}
	menu := readline.CompleteRaw(values).PreserveEscapes()
	menu.PREFIX = lead + m.typed[kept:]
	return menu
}

// The styles are parameters of the terminal's "select graphic rendition".
const promptStyle = "1;34"

var tokenStyles = map[ast.TokenKind]string{ast.KeywordToken: "1;36", ast.NumberToken: "35", ast.StringToken: "32", ast.CommentToken: "2"}

func (e *editor) paint(style, text string) string {
	if !e.color || style == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (e *editor) highlight(sql string) string {
	var b strings.Builder
	at := 0
	for _, t := range ast.Tokens(sql) {
		b.WriteString(sql[at:t.Start] + e.paint(tokenStyles[t.Kind], sql[t.Start:t.End]))
		at = t.End
	}
	return b.String() + sql[at:]
}
