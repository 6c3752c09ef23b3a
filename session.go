package sqlcgen

import (
	"io"
	"strings"
	"sync"

	"github.com/sqlc-gen/sqlc-gen/codegen/toolchain"
	"github.com/sqlc-gen/sqlc-gen/internal/cluster"
	"github.com/sqlc-gen/sqlc-gen/internal/engine"
	"github.com/sqlc-gen/sqlc-gen/internal/formats"
	"github.com/sqlc-gen/sqlc-gen/internal/planner"
	"github.com/sqlc-gen/sqlc-gen/internal/spark"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

// Codegen says whether queries are compiled.
type Codegen = engine.Mode

// The choices of Codegen.
const (
	// CodegenAuto interprets a query until that has taken about as long as compiling would, if there is a Go toolchain.
	CodegenAuto = engine.Auto
	// CodegenOn always runs compiled code.
	CodegenOn = engine.On
	// CodegenOff always runs the interpreter.
	CodegenOff = engine.Off
)

// Config describes a session. The zero value has no tables, and sensible defaults.
type Config struct {
	// DataDir is a folder in which each data file or subfolder is a table, named by its stem.
	DataDir string
	// Tables gives the files, folders or globs of tables by name. It overrides the LOCATION of a table so named.
	Tables map[string][]string

	Codegen Codegen
	// Threads is the most that work on a query; 0 means one for each processor.
	Threads int
	// MemoryLimit is the bytes past which a query spills to TempDir; 0 means most of the machine's or the container's memory.
	MemoryLimit int64
	TempDir     string
	// CacheDir is where compiled queries are kept; "" means $SQLC_GEN_CACHE, or else the user's cache folder.
	CacheDir string

	// Master, if set, is the URL of the Spark cluster that runs the queries over files. SparkConf holds its settings, as name=value.
	Master    string
	SparkConf []string

	// Stdin is what the path - reads; nil means os.Stdin.
	Stdin io.Reader
	// Warn, if set, is told of what is odd but no error. It must be safe for concurrent use.
	Warn func(message string)
	// OnMemoryLimit, if set, is told how many bytes the tables and a query may take together, for
	// a program that wants to tune its garbage collector. The session itself never does.
	OnMemoryLimit func(bytes int64)
}

// Session holds tables, views, prepared statements and settings, and runs SQL against them.
// It is safe for concurrent use: queries run side by side, each on the tables as they were when it started.
type Session struct {
	config  Config
	engine  *engine.Engine
	planner *planner.Planner
	spark   *spark.Spark // nil without a Master
}

// NewSession starts a session. It reads no table until a statement needs it.
func NewSession(config Config) (*Session, error) {
	s := &Session{config: config}
	s.engine = engine.New(sync.OnceValue(func() *toolchain.Toolchain { return toolchain.New(RuntimeSource(), config.CacheDir) }))
	s.engine.SetMode(config.Codegen)
	plannerConfig, err := s.plannerConfig()
	if err != nil {
		return nil, err
	}
	if config.Master != "" {
		if s.spark, err = spark.New(config.Master, config.SparkConf, s.engine.Tools); err != nil {
			return nil, err
		}
		plannerConfig.Cluster = &cluster.Cluster{Scheduler: s.spark, Warn: config.Warn}
	}
	s.planner = planner.New(plannerConfig)
	return s, nil
}

// plannerConfig describes a new planner that knows only the tables of the session's Config.
func (s *Session) plannerConfig() (c planner.Config, err error) {
	c.Engine, c.OnLimit = s.engine, s.config.OnMemoryLimit
	c.Runner = program.NewRunner(
		program.Settings{Threads: s.config.Threads, MemoryLimit: s.config.MemoryLimit, TempDir: s.config.TempDir},
		files.Config{Formats: formats.All(), Stdin: s.config.Stdin, Warn: s.config.Warn})
	c.Runner.Locations = map[string][]string{}
	for name, paths := range s.config.Tables {
		c.Runner.Locations[strings.ToLower(name)] = paths
	}
	if s.config.DataDir != "" {
		c.Data, err = files.Tables(s.config.DataDir, c.Runner.Files.Formats)
	}
	return c, err
}

// Close stops any build that is going on in the background, and Spark's driver. Call it once no statement is running.
func (s *Session) Close() {
	if s.engine.Close(); s.spark != nil {
		s.spark.Close()
	}
}
