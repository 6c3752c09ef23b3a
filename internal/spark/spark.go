// Package spark runs jobs on Apache Spark, through one spark-sql process that lasts as long as the session.
// Spark ships the tasks' executable, schedules it, and shuffles its lines; it never sees a row.
package spark

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"github.com/sqlc-gen/sqlc-gen/codegen/program"
	"github.com/sqlc-gen/sqlc-gen/codegen/toolchain"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/task"
)

// Spark is a cluster.Scheduler. It starts Spark when it is first needed, and runs one job at a time.
type Spark struct {
	command string
	args    []string
	tools   func() *toolchain.Toolchain

	mutex sync.Mutex
	app   *application // nil until needed, and after a failure of Spark itself
}

// application is one life of the Spark driver.
type application struct {
	*Shell
	settings settings
	// dir holds the files that were handed to Spark, which new executors fetch for as long as it lives.
	dir   string
	added map[string]bool
	// executables holds the name of what was built, by the hash of its source.
	executables map[[sha256.Size]byte]string
}

// defaults come before the user's settings, and required ones after.
var (
	defaults = []string{
		"spark.app.name=sqlc-gen",
		"spark.sql.catalogImplementation=in-memory", // no metastore is needed
		"spark.locality.wait=0",
		"spark.sql.codegen.wholeStage=false", // a line is too little work to compile for
	}
	required = []string{
		"spark.sql.adaptive.enabled=false",           // the stages are sized already
		"spark.sql.artifact.isolation.enabled=false", // or added files are not in the tasks' folder
	}
)

// New finds Spark, and starts nothing. Each setting in conf is name=value.
func New(master string, conf []string, tools func() *toolchain.Toolchain) (*Spark, error) {
	command, err := Find()
	return &Spark{command: command, args: Args(master, slices.Concat(defaults, conf, required)), tools: tools}, err
}

// Find returns the path of spark-sql.
func Find() (string, error) {
	home := os.Getenv("SPARK_HOME")
	if home == "" {
		path, err := exec.LookPath("spark-sql")
		if err != nil {
			return "", errors.New("--master needs Apache Spark: set SPARK_HOME, or put spark-sql on PATH")
		}
		return path, nil
	}
	path, err := exec.LookPath(filepath.Join(home, "bin", "spark-sql"))
	if err != nil {
		return "", fmt.Errorf("--master needs Apache Spark, and SPARK_HOME, %s, has no bin/spark-sql", home)
	}
	return path, nil
}

// Args returns the arguments that give spark-sql a master and settings.
func Args(master string, conf []string) []string {
	args := []string{"--master", master}
	for _, setting := range conf {
		args = append(args, "--conf", setting)
	}
	return args
}

// Close ends Spark's driver, if it is running.
func (s *Spark) Close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.stop()
}

func (s *Spark) stop() {
	if s.app != nil {
		s.app.Close()
		_ = os.RemoveAll(s.app.dir) // it is in the system's temporary folder
		s.app = nil
	}
}

func (s *Spark) start(ctx context.Context) error {
	shell, err := StartShell(s.command, s.args)
	if err != nil {
		return err
	}
	s.app = &application{Shell: shell, settings: settings{}, added: map[string]bool{}, executables: map[[sha256.Size]byte]string{}}
	if s.app.dir, err = os.MkdirTemp("", "sqlc-gen-spark-"); err == nil {
		err = shell.Run(ctx, "SET", s.app.settings.read)
	}
	if err != nil {
		s.stop()
	}
	return err
}

// Run implements cluster.Scheduler. Cancelling it ends the driver, and with it the job.
func (s *Spark) Run(ctx context.Context, plans []*physical.Plan, job *task.Job, result func(line []byte) error) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.app == nil {
		if err := s.start(ctx); err != nil {
			return err
		}
	}
	err := s.app.run(ctx, s.tools(), plans, job, result)
	if s.app.Ended() {
		s.stop()
	}
	return err
}

func (a *application) run(ctx context.Context, tools *toolchain.Toolchain, plans []*physical.Plan, job *task.Job, result func([]byte) error) (err error) {
	if job.Allowance, job.Slots, err = a.settings.allowance(); err != nil {
		return err
	}
	executable, err := a.build(ctx, tools, plans, job)
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(job); err != nil {
		return err
	}
	jobFile, err := a.ship(ctx, "job", encoded.Bytes())
	if err != nil {
		return err
	}
	return a.Run(ctx, statement(executable, jobFile, job.Stages), func(line []byte) error {
		if line, ours := bytes.CutPrefix(line, []byte(resultMark+"\t")); ours {
			return result(line)
		}
		return nil
	})
}

// build compiles the plans, and returns the name by which executors know the executable.
func (a *application) build(ctx context.Context, tools *toolchain.Toolchain, plans []*physical.Plan, job *task.Job) (string, error) {
	var formats []string
	for _, t := range job.Tables {
		formats = append(formats, t.Definition.Format)
	}
	if job.Copy != nil {
		formats = append(formats, job.Copy.Format)
	}
	source, err := program.Task(tools.RuntimePath(), plans, formats)
	key := sha256.Sum256(source)
	if err != nil || a.executables[key] != "" {
		return a.executables[key], err
	}
	path, err := tools.Executable(ctx, source, a.settings.target())
	if err != nil {
		return "", err
	}
	built, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	a.executables[key], err = a.ship(ctx, "task", built)
	return a.executables[key], err
}

// ship puts a file in the working folder of every task, and returns its name, which has no character that needs quoting.
func (a *application) ship(ctx context.Context, kind string, content []byte) (string, error) {
	name := fmt.Sprintf("sqlc-gen-%s-%.12x", kind, sha256.Sum256(content))
	if a.added[name] {
		return name, nil
	}
	path, err := filepath.Abs(filepath.Join(a.dir, name))
	if err == nil {
		err = os.WriteFile(path, content, 0o700)
	}
	if err == nil {
		err = a.Run(ctx, addFile(path), nil)
	}
	if err != nil {
		return "", err
	}
	a.added[name] = true
	return name, nil
}
