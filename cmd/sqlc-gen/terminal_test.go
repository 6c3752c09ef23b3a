//go:build unix

package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/hinshun/vt10x"
)

// terminal is a pseudo-terminal with a program on one side, and an emulated screen on the other.
type terminal struct {
	*testing.T
	program *exec.Cmd
	keys    *os.File
	screen  vt10x.Terminal
	closed  chan struct{}

	mutex sync.Mutex
	raw   []byte
}

const screenColumns, screenRows = 80, 24

// patience is generous, as it bounds only the wait for a test that fails.
const patience = 30 * time.Second

func openTerminal(t *testing.T, program *exec.Cmd) *terminal {
	program.Env = append(program.Environ(), "TERM=xterm", "INPUTRC="+os.DevNull, "SQLC_GEN_HISTORY="+filepath.Join(program.Dir, ".history"))
	keys, err := pty.StartWithSize(program, &pty.Winsize{Cols: screenColumns, Rows: screenRows})
	if err != nil {
		t.Fatal(err)
	}
	term := &terminal{T: t, program: program, keys: keys, screen: vt10x.New(vt10x.WithSize(screenColumns, screenRows)), closed: make(chan struct{})}
	go term.display()
	t.Cleanup(func() {
		if err := errors.Join(keys.Close(), program.Process.Kill()); err == nil {
			_ = program.Wait() // it was killed
		}
	})
	return term
}

func (t *terminal) display() {
	defer close(t.closed)
	buffer, shown := make([]byte, 1<<16), 0
	for {
		n, err := t.keys.Read(buffer)
		t.mutex.Lock()
		t.raw = append(t.raw, buffer[:n]...)
		taken, _ := t.screen.Write(t.raw[shown:]) // it leaves a character that is not whole yet
		shown += taken
		t.mutex.Unlock()
		if err != nil {
			return
		}
	}
}

var lineEnds = regexp.MustCompile(`(?m) +$`)

func (t *terminal) text() string {
	return strings.TrimRight(lineEnds.ReplaceAllString(t.screen.String(), ""), "\n")
}

func (t *terminal) wrote(text string) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return bytes.Contains(t.raw, []byte(text))
}

// expect waits until the screen matches a pattern.
func (t *terminal) expect(pattern string) {
	t.Helper()
	for deadline := time.Now().Add(patience); !regexp.MustCompile(pattern).MatchString(t.text()); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the screen does not match %s:\n%s", pattern, t.text())
		}
	}
}

// press types keys, and waits until the screen matches a pattern.
func (t *terminal) press(keys, pattern string) {
	t.Helper()
	if _, err := t.keys.WriteString(keys); err != nil {
		t.Fatal(err)
	}
	t.expect(pattern)
}

// enter types a line, and waits for output that ends with a pattern, and then for the next prompt.
func (t *terminal) enter(line, pattern string) {
	t.Helper()
	t.press(line+"\r", `(?s)`+pattern+`\nsql>$`)
}

func (t *terminal) expectExit(status int) {
	t.Helper()
	<-t.closed
	if err := t.program.Wait(); t.program.ProcessState.ExitCode() != status {
		t.Fatalf("got %v, want exit status %d:\n%s", err, status, t.text())
	}
}

// tool returns the sqlc-gen command, in a folder that has some data.
func tool(t *testing.T, args ...string) *exec.Cmd {
	command := exec.Command("sqlc-gen", args...)
	command.Dir, command.Env = t.TempDir(), append(os.Environ(), "NO_COLOR=")
	if err := os.CopyFS(command.Dir, os.DirFS("testdata/console")); err != nil {
		t.Fatal(err)
	}
	return command
}

func openConsole(t *testing.T, command *exec.Cmd) *terminal {
	term := openTerminal(t, command)
	term.expect(`sql>$`)
	return term
}

const (
	ctrlC, ctrlD, ctrlU = "\x03", "\x04", "\x15"
	up                  = "\x1b[A"
	endless             = "SELECT sum(range % 7) FROM range(1000000000000000)"
)

func TestConsoleCommands(t *testing.T) {
	t.Parallel()
	term := openConsole(t, tool(t, "shell", "--data", "data", "--codegen", "off"))
	for _, step := range [][2]string{
		{":plan", `give one query, or run one first`},
		{":help", `:schema.*:quit.*stops a query\.`},
		{":help upper", `upper: .* gives [^\n]+`},
		{":tables", `events .*orders .*2 rows`},
		{":schema events", `├─ level +VARCHAR\n└─ request +STRUCT\n   ├─ path +VARCHAR\n   └─ tags +STRUCT\[\]\n      └─ k +BIGINT`},
		{":schema 'data/orders.csv'", `└─ total +DOUBLE`},
		{"FROM orders;", `│ 'NULL' +│ +1.5 │\n│ NULL +│ +20.25 │\n│ a\\x1b\[2Jb +│ +300.0 │.*3 rows`},
		{":plan", `scan orders.*rows\)`},
		{":analyze SELECT sum(total) FROM orders", `read 3 rows.*1 row in .*interpreted`},
		{":code", `return nil\n}`},
		{":rows 2", `at most 2 rows`},
		{"FROM range(100);", `100 rows \(first 2 shown\)`},
		{"SELECT repeat('x', 500) AS long;", `│ x+… │\n└─+┘\n1 row`},
		{":format jsonl", `format is jsonl`},
		{":timing", `timing is on`},
		{"SELECT 'é日本' AS a;", `\{"a":"é日本"\}\n[\d.]+ .?s`},
		{":codegen", `codegen is off`},
		{":codegen auto", `codegen is auto`},
		{":format xml", `usage is :format[^\n]*`},
		{":tabels", `no command :tabels; did you mean "tables"\?`},
		{"SELECT totl FROM orders;", `<input>:1:8: .*\^\^\^\^`},
	} {
		term.enter(step[0], step[1])
	}
	term.press(":quit\r", "")
	term.expectExit(0)
}

func TestConsoleEditing(t *testing.T) {
	t.Parallel()
	command := tool(t, "shell", "--format", "csv")
	term := openConsole(t, command)
	term.enter("FROM range(50);", `49`) // from here on the prompt is on the last row
	term.press("SELECT 'a;\rb' AS s,\r40 + 2 AS n", `49\nsql> SELECT 'a;\n +b' AS s,\n +40 \+ 2 AS n$`)
	term.enter(";", `49\nsql> SELECT.*\ns,n\n"a;\nb",42`)
	if !term.wrote("\x1b[1;36mSELECT") {
		t.Error("keywords are not highlighted")
	}
	term.press("SELECT nonsense", `nonsense$`)
	term.press(ctrlC, `nonsense.*\nsql>$`)
	term.enter("\x1b[200~SELECT\t1 AS one;\rSELECT 2 AS two;\x1b[201~", `one\n1\ntwo\n2`)
	term.press(ctrlD, "")
	term.expectExit(0)

	again := tool(t, "shell")
	again.Dir, again.Env = command.Dir, append(again.Env, "NO_COLOR=1")
	term = openConsole(t, again)
	term.press(up, `SELECT 2 AS two;$`)
	term.enter("", `two.*1 row`)
	if term.wrote("\x1b[1;3") || term.wrote("\x1b[2m") {
		t.Error("there is colour despite NO_COLOR")
	}
}

func TestConsoleCompletes(t *testing.T) {
	t.Parallel()
	term := openConsole(t, tool(t, "shell", "--data", "data"))
	for _, c := range [][2]string{
		{"sele\t", "select"},
		{"SELECT * FROM ord\t", `SELECT \* FROM orders`},
		{"FROM orders SELECT sum(tota\t", `FROM orders SELECT sum\(total`},
		{"FROM events SELECT request.pa\t", `FROM events SELECT request.path`},
		{"FROM 'data/orders.csv' WHERE \"cust\t", `FROM 'data/orders.csv' WHERE "customer name"`},
		{"FROM orders WHERE cust\t", `FROM orders WHERE "customer name"`},
		{"SELECT date_tru\t", `SELECT date_trunc`},
		{"FROM 'da\tor\t", `FROM 'data/orders.csv'`},
		{":tim\t of\t", ":timing off"},
	} {
		term.press(c[0], `sql> `+c[1]+`$`)
		term.press(ctrlU, `sql>$`)
	}
	term.press("FROM \t", `(?s)sql> FROM events\n.*events +orders`)
}

func TestCtrlCStopsOnlyTheQuery(t *testing.T) {
	t.Parallel()
	term := openConsole(t, tool(t, "shell", "--codegen", "off"))
	for range 2 {
		term.press(endless+";\r", `\d s  running$`)
		term.press(ctrlC, `interrupted\nsql>$`)
	}
	term.enter("SELECT 6 * 7;", `42.*1 row`)
	term.press(ctrlD, "")
	term.expectExit(0)
}

func TestProgressLeavesNoTrace(t *testing.T) {
	t.Parallel()
	term := openTerminal(t, tool(t, "run", "--codegen", "off", "-e",
		"CREATE TABLE t AS FROM range(1000000); COPY (SELECT sum(a.range % (b.range + 1)) FROM t a, t b) TO 'out.csv'"))
	term.expect(`^[\d.]+ s  writing out.csv: scanning t .*rows read$`)
	term.press(ctrlC, `interrupted`)
	if term.expectExit(1); strings.Contains(term.text(), "scanning") {
		t.Errorf("progress is still on the screen:\n%s", term.text())
	}
}

func TestBuiltProgramShowsProgress(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a program")
	}
	t.Parallel()
	build := tool(t, "build", "-e", endless, "-o", "endless")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	term := openTerminal(t, exec.Command(filepath.Join(build.Dir, "endless")))
	term.expect(`\d s  running$`)
}
