package main

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
	"github.com/sqlc-gen/sqlc-gen/internal/formats"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

// options holds what the subcommands have in common: where their SQL comes from, and the session that it runs in.
type options struct {
	*program.Process
	program.Flags
	codegen sqlcgen.Codegen
	master  string
	conf    []string

	sql string
	// file is "" if the SQL is that of -e, and "-" if it is on standard input.
	file string
	// statement names the one to run, if not all.
	statement string
}

// newOptions gives a command the arguments [FILE | -e SQL] [NAME], and the data flags.
func newOptions(process *program.Process, command *cobra.Command) *options {
	o := &options{Process: process}
	command.Flags().StringVarP(&o.sql, "execute", "e", "", "take the statements from `SQL` and not from a file")
	o.AddData(command.Flags())
	command.Args = func(command *cobra.Command, args []string) error {
		if command.Flags().Changed("execute") {
			args = slices.Insert(args, 0, "")
		} else if len(args) == 0 {
			args = []string{"-"}
		}
		if o.file = args[0]; len(args) > 1 {
			o.statement = args[1]
		}
		if len(args) > 2 {
			return program.Usagef("give one file or -e, and at most one statement's name")
		}
		return nil
	}
	return o
}

// addCluster gives a command the flags that choose a Spark cluster.
func (o *options) addCluster(command *cobra.Command) {
	command.Flags().StringVar(&o.master, "master", "", "run queries over files on the Spark cluster at `URL`")
	command.Flags().StringArrayVar(&o.conf, "conf", nil, "give Spark a setting, as `NAME=VALUE`")
	command.PreRunE = func(*cobra.Command, []string) error {
		switch {
		case o.master == "" && o.conf != nil:
			return program.Usagef("--conf needs --master")
		case slices.ContainsFunc(o.conf, func(setting string) bool { return !strings.Contains(setting, "=") }):
			return program.Usagef("--conf takes NAME=VALUE")
		}
		return nil
	}
}

func addCodegen(command *cobra.Command, mode *sqlcgen.Codegen) {
	command.Flags().Var(mode, "codegen", "compile queries, interpret them, or compile those that take long")
}

// open returns the SQL and the name that it has in errors.
func (o *options) open() (name string, sql io.ReadCloser, err error) {
	switch o.file {
	case "":
		return "<sql>", io.NopCloser(strings.NewReader(o.sql)), nil
	case "-":
		return "<stdin>", io.NopCloser(o.Stdin), nil
	}
	file, err := os.Open(o.file)
	return o.file, file, err
}

// script returns the whole script, or the named statement and its set-up, after the statements of --init.
func (o *options) script(ctx context.Context) (*sqlcgen.Script, error) {
	name, sql, err := o.open()
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(sql)
	if err = errors.Join(err, sql.Close()); err != nil {
		return nil, err
	}
	script, err := sqlcgen.Parse(ctx, name, string(text))
	if err != nil {
		return nil, err
	}
	first, err := o.initScript(ctx)
	if err != nil {
		return nil, err
	}
	if script.Statements = append(first.Statements, script.Statements...); o.statement == "" {
		return script, nil
	}
	return script.Only(o.statement)
}

func (o *options) initScript(ctx context.Context) (*sqlcgen.Script, error) {
	if o.Init == "" {
		return &sqlcgen.Script{}, nil
	}
	text, err := os.ReadFile(o.Init)
	if err != nil {
		return nil, err
	}
	return sqlcgen.Parse(ctx, o.Init, string(text))
}

// inSession calls use with a session and a call that follow the flags.
func (o *options) inSession(use func(*sqlcgen.Session, sqlcgen.Call) error) error {
	call, err := o.Call(o.Stdout, formats.All())
	if err != nil {
		return err
	}
	config := sqlcgen.Config{
		DataDir: o.DataDir, Tables: o.Tables, Codegen: o.codegen, Master: o.master, SparkConf: o.conf,
		Threads: o.Threads, MemoryLimit: o.MemoryLimit, TempDir: o.TempDir,
		Stdin: o.Stdin, Warn: o.Warn, OnMemoryLimit: o.LimitHeap,
	}
	if o.file == "-" {
		config.Stdin = takenInput{}
	}
	session, err := sqlcgen.NewSession(config)
	if err != nil {
		return err
	}
	defer session.Close()
	return use(session, call)
}

// check finds the mistakes of usage that show only beside the script.
func (o *options) check(ctx context.Context, session *sqlcgen.Session, script *sqlcgen.Script) error {
	if o.Output != "" && o.Output != "-" && script.Results() > 1 {
		return program.ErrSeveralResults
	}
	return session.CheckParams(ctx, script, o.Params)
}

// takenInput is standard input as tables see it, when it holds the SQL.
type takenInput struct{}

func (takenInput) Read([]byte) (int, error) {
	return 0, errors.New("standard input holds the SQL, so it cannot hold a table too; use -e or a file")
}
