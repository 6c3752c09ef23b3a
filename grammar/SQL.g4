// The SQL that sqlc-gen reads. After editing, run `go generate ./grammar`.
//
// The lexer knows no keywords, which keeps it small and quick to start. Package ast
// gives each word its type from the list below and marks a few tokens by their context
// (see ast/context.go), so that decisions need only a few tokens of lookahead.
grammar SQL;

tokens {
    // Marked by context.
    SUBQUERY,     // a '(' that encloses a query
    LAMBDA_ARROW, // a '->' that follows a lambda's parameters
    OPEN_START,   // the ':' of [:n] where it does not begin a parameter
    DATUM,        // a literal that is a whole item of a VALUES row or an IN list
    TIME_UNIT,    // DAY, HOURS and so on
    UNSUPPORTED,  // a word that must not pass for an alias, such as ASOF

    // Keywords, from ALL to ZONE.
    ALL, ANALYZE, AND, ANTI, ANY, ARRAY, AS, ASC, AT, BETWEEN, BOTH, BY, CACHE, CASE, CAST,
    COLLECTION, COMMENT, CONSTRAINT, COPY, CREATE, CROSS, CUBE, CURRENT, DEALLOCATE, DEFINED,
    DELIMITED, DESC, DESCRIBE, DISTINCT, DIV, DROP, ELSE, END, ESCAPE, ESCAPED, EXCEPT, EXCLUDE,
    EXECUTE, EXISTS, EXPLAIN, EXTERNAL, EXTRACT, FALSE, FETCH, FIELDS, FILTER, FIRST, FOLLOWING, FOR,
    FORMAT, FROM, FULL, GROUP, GROUPING, GROUPS, HAVING, IF, IGNORE, ILIKE, IN, INDEX, INNER, INSERT,
    INTERSECT, INTERVAL, INTO, IS, ISNULL, ITEMS, JOIN, KEY, KEYS, LAMBDA, LAST, LATERAL, LEADING,
    LEFT, LIKE, LIMIT, LINES, LOCATION, MAP, MATERIALIZED, NATURAL, NEXT, NO, NOT, NOTNULL, NULL,
    NULLS, OFFSET, ON, ONLY, OPTIONS, OR, ORDER, ORDINALITY, OTHERS, OUTER, OVER, PARTITION,
    PARTITIONED, PERCENT, POSITION, PRECEDING, PRECISION, PREPARE, PRIMARY, QUALIFY, RANGE, RECURSIVE,
    REGEXP, REPEATABLE, REPLACE, RESPECT, RIGHT, RLIKE, ROLLUP, ROW, ROWS, SAMPLE, SELECT, SEMI, SET,
    SETS, SHOW, SIMILAR, SOME, STORED, STRUCT, SUBSTRING, TABLE, TABLES, TABLESAMPLE, TBLPROPERTIES,
    TEMP, TEMPORARY, TERMINATED, THEN, TIES, TIME, TO, TRAILING, TRIM, TRUE, TRY_CAST, UNBOUNDED,
    UNCACHE, UNION, UNIQUE, UNKNOWN, USING, VALUES, VARYING, VIEW, WHEN, WHERE, WINDOW, WITH, WITHIN,
    WITHOUT, ZONE
}

wholeStatement: (EXPLAIN (ANALYZE | WORD)? | PREPARE name AS)? statement EOF;
wholeExpr: expr EOF;
wholeType: dataType EOF;

// Statements

statement
    : query                                                                        # queryStatement
    | create EXTERNAL? TABLE ifNotExists? name
      ('(' tableElement (',' tableElement)* ','? ')')? tableClause* (AS query)?    # createTable
    | create VIEW ifNotExists? name names? AS query                                # createView
    | CREATE INDEX ifNotExists? name ON name '(' orderItem (',' orderItem)* ')'    # createIndex
    | DROP (TABLE | VIEW) (IF EXISTS)? name                                        # drop
    | INSERT INTO TABLE? name names? query                                         # insert
    | CACHE TABLE name                                                             # cache
    | UNCACHE TABLE (IF EXISTS)? name                                              # uncache
    | ANALYZE TABLE? name (WORD WORD)?                                             # analyze
    | (DESCRIBE | DESC) (TABLE? source | query)                                    # describe
    | SHOW TABLES                                                                  # showTables
    | EXECUTE name ('(' arguments? ')')?                                           # execute
    | DEALLOCATE PREPARE? name                                                     # deallocate
    | SET path ('=' | TO) optionValue                                              # set
    | COPY (source | nested) TO location (WITH? optionList)?                       # copy
    ;

create: CREATE (OR REPLACE)? (TEMP | TEMPORARY)?;
ifNotExists: IF NOT EXISTS;

tableElement: (CONSTRAINT name)? (PRIMARY KEY | UNIQUE) names | columnDef;
columnDef: name (dataType columnConstraint*)?;
columnConstraint: NOT? NULL | PRIMARY KEY | UNIQUE | COMMENT STRING;

tableClause
    : (USING | STORED AS) name
    | (OPTIONS | TBLPROPERTIES) optionList
    | PARTITIONED BY '(' columnDef (',' columnDef)* ')'
    | ROW FORMAT DELIMITED delimiter*
    | LOCATION location
    | COMMENT STRING
    ;

delimiter
    : ((FIELDS | COLLECTION ITEMS | MAP KEYS | LINES) TERMINATED BY | ESCAPED BY | NULL DEFINED AS) STRING
    ;

location: STRING | parameter | '(' expr ')';
optionList: '(' option (',' option)* ','? ')';
option: key ('='? (optionValue | parameter | names))?;
optionValue: '-'? number | key;

// Queries

query
    : (WITH RECURSIVE? cte (',' cte)*)? intersection (setOperator intersection)* orderBy? (limit offset? | offset limit?)?
    ;

cte: name names? AS (NOT? MATERIALIZED)? nested;
nested: (SUBQUERY | '(') query ')';
subquery: SUBQUERY query ')';
setOperator: (UNION | EXCEPT) (ALL | DISTINCT)? (BY WORD)?;
intersection: queryBody (intersectOperator queryBody)*;
intersectOperator: INTERSECT (ALL | DISTINCT)?;
queryBody: selectBlock | values | nested;
values: VALUES row (',' row)* ','?;
row: '(' exprs ')';

orderBy: ORDER BY orderItem (',' orderItem)*;
orderItem: (ALL | expr) (ASC | DESC)? (NULLS (FIRST | LAST))?;
limit: LIMIT (ALL | expr) | FETCH (FIRST | NEXT) expr? (ROW | ROWS) ONLY;
offset: OFFSET expr (ROW | ROWS)?;

selectBlock
    : (selectClause from? | from selectClause?) (WHERE where=expr)? groupBy? (HAVING having=expr)?
      (WINDOW namedWindow (',' namedWindow)*)? (QUALIFY qualify=expr)? (USING SAMPLE sample)?
    ;

selectClause: SELECT HINT? (ALL | DISTINCT (ON row)?)? selectItem (',' selectItem)* ','?;
selectItem: star | aliasedExpr;
aliasedExpr: expr (AS key | name)?;

star
    : (name '.')? '*' ((EXCEPT | EXCLUDE) '(' path (',' path)* ','? ')' | EXCLUDE path)?
      (REPLACE '(' aliasedExpr (',' aliasedExpr)* ','? ')')?
    ;

groupBy: GROUP BY (ALL | grouping (',' grouping)* ','? (WITH (ROLLUP | CUBE))?);
grouping: (ROLLUP | CUBE) row | GROUPING SETS '(' grouping (',' grouping)* ')' | '(' ')' | expr;

namedWindow: name AS window;
window: '(' name? (PARTITION BY exprs)? orderBy? frame? ')';

frame
    : (ROWS | RANGE | GROUPS) (BETWEEN bound AND bound | bound) (EXCLUDE (CURRENT ROW | GROUP | TIES | NO OTHERS))?
    ;

bound: CURRENT ROW | (UNBOUNDED | value) (PRECEDING | FOLLOWING);

// Tables

from: FROM joined (',' joined)*;
joined: table join*;

join
    : NATURAL? (CROSS | INNER | (LEFT | RIGHT | FULL) OUTER? | LEFT? (SEMI | ANTI))? JOIN table (ON expr | USING names)?
    | LATERAL VIEW OUTER? call name? AS name (',' name)*
    ;

table
    : (source | LATERAL? (subquery | call (WITH ORDINALITY)?) | '(' joined ')') (alias tableSample? | tableSample alias?)?
    | values alias
    ;

source: path | STRING;
alias: AS? name names?;
tableSample: TABLESAMPLE sample;
sample: (method=name? '(' sampleSize ')' | sampleSize ('(' method=name (',' seed=number)? ')')?) (REPEATABLE '(' seed=number ')')?;
sampleSize: (number | parameter) ('%' | PERCENT | ROWS)?;

// Expressions, from the loosest operator to the tightest. Were BETWEEN and AND
// in one left-recursive rule, long conditions would take seconds to parse.

exprs: expr (',' expr)* ','?;
expr: DATUM | conjunction (OR conjunction)*;
conjunction: predicate (AND predicate)*;
predicate: NOT* comparand test*;

test
    : op=('=' | '==' | '<>' | '!=' | '<' | '<=' | '>' | '>=' | '<=>') (quantifier=(ANY | SOME | ALL) (subquery | '(' expr ')') | comparand)
    | IS NOT? (op=(NULL | TRUE | FALSE | UNKNOWN) | op=DISTINCT FROM comparand)
    | op=(ISNULL | NOTNULL)
    ;

comparand
    : value (NOT? ( op=BETWEEN value AND value
                  | op=IN (subquery | '(' exprs? ')' | '[' exprs? ']' | path | parameter)
                  | op=(LIKE | ILIKE) value (ESCAPE value)?
                  | (op=(RLIKE | REGEXP | '~' | '!~') | op=SIMILAR TO) value))?
    ;

value
    : operand
    | value op=AT TIME ZONE value
    | value op=('^' | '**') value
    | value op=('*' | '/' | '//' | '%' | DIV) value
    | value op=('+' | '-') value
    | value (op=('||' | '&' | '|' | '<<' | '->' | '->>') | op='>' '>') value // '>>' also closes types
    ;

operand: signs+=('+' | '-' | '~')* primary suffix*;
suffix: '::' dataType | '.' name | '[' (OPEN_START high=expr? | low=expr (':' high=expr?)?) ']';

primary
    : (INTEGER | DECIMAL | FLOAT | STRING | TRUE | FALSE | NULL)                   # literal
    | parameter                                                                    # parameterValue
    | name zone? STRING                                                            # typedLiteral
    | INTERVAL (STRING TIME_UNIT? | ('-'? number | parameter | '(' expr ')') TIME_UNIT) # interval
    | call (WITHIN GROUP '(' orderBy ')')? (FILTER '(' WHERE? expr ')')? nulls?
      (OVER (name | window))?                                                      # function
    | name                                                                         # column
    | '(' exprs ')'                                                                # parenthesized
    | EXISTS? subquery                                                             # subqueryValue
    | CASE subject=expr? (WHEN conds+=expr THEN results+=expr)+ (ELSE otherwise=expr)? END # case
    | (CAST | TRY_CAST) '(' expr AS dataType ')'                                   # cast
    | EXTRACT '(' key FROM expr ')'                                                # extract
    | POSITION '(' value (IN | ',') value ')'                                      # position
    | SUBSTRING '(' expr ((FROM | ',') begin=expr)? ((FOR | ',') length=expr)? ')' # substring
    | TRIM '(' (BOTH | LEADING | TRAILING)? (FROM expr | expr ((FROM | ',') expr)?) ')' # trim
    | ARRAY? '[' (exprs (FOR name IN expr (IF expr)?)?)? ']'                       # list
    | '{' key ':' expr (',' key ':' expr)* ','? '}'                                # struct
    | MAP '{' (expr ':' expr (',' expr ':' expr)* ','?)? '}'                       # map
    ;

call: (name | LEFT | RIGHT | ISNULL | LIKE | ILIKE) '(' ('*' | (ALL | DISTINCT)? arguments orderBy? nulls?)? ')';
arguments: argument (',' argument)* ','?;
argument: (label (':=' | '=>'))? expr | lambda;
lambda: (name | names) LAMBDA_ARROW expr | LAMBDA name (',' name)* ':' expr;
nulls: (IGNORE | RESPECT) NULLS;
parameter: ':' label | DOLLAR_PARAMETER | '?';
number: INTEGER | DECIMAL | FLOAT;

// Types

dataType: baseType (dimensions+='[' size=INTEGER? ']')*;

baseType
    : ARRAY '<' dataType '>'
    | MAP ('(' dataType ',' dataType ')' | '<' dataType ',' dataType '>')
    | (STRUCT | ROW) ('(' typeField (',' typeField)* ')' | '<' typeField (',' typeField)* '>')
    | name (PRECISION | VARYING)? ('(' INTEGER (',' INTEGER)* ')')? zone?
    ;

typeField: label ':'? dataType;
zone: (WITH | WITHOUT) TIME ZONE;

// Names

names: '(' name (',' name)* ','? ')';
path: name ('.' name)*;
key: label | STRING;

name
    : WORD | QUOTED_NAME | TIME_UNIT | ANALYZE | AT | BY | CACHE | COLLECTION | COMMENT | COPY
    | CUBE | CURRENT | DEALLOCATE | DEFINED | DELIMITED | DIV | DROP | ESCAPE | ESCAPED | EXCLUDE
    | EXECUTE | EXPLAIN | EXTERNAL | FIELDS | FILTER | FIRST | FOLLOWING | FORMAT | GROUPING | GROUPS
    | IF | IGNORE | INDEX | INSERT | ITEMS | KEY | KEYS | LAMBDA | LAST | LINES | LOCATION | MAP
    | MATERIALIZED | NEXT | NO | NULLS | ONLY | OPTIONS | ORDINALITY | OTHERS | OVER | PARTITION
    | PARTITIONED | PERCENT | PRECEDING | PRECISION | PREPARE | RANGE | RECURSIVE | REGEXP | REPEATABLE
    | REPLACE | RESPECT | RLIKE | ROLLUP | ROW | ROWS | SAMPLE | SET | SETS | SHOW | STORED | STRUCT
    | TABLES | TBLPROPERTIES | TEMP | TEMPORARY | TERMINATED | TIES | TIME | UNBOUNDED | UNCACHE
    | UNKNOWN | VARYING | VIEW | WITHIN | WITHOUT | ZONE
    ;

// A label stands where even a reserved word can only be a name.
label
    : name | UNSUPPORTED | ALL | AND | ANTI | ANY | AS | ASC | BETWEEN | BOTH | CASE | CONSTRAINT | CREATE
    | CROSS | DESC | DESCRIBE | DISTINCT | ELSE | END | EXCEPT | EXISTS | FALSE | FETCH | FOR | FROM
    | FULL | GROUP | HAVING | ILIKE | IN | INNER | INTERSECT | INTO | IS | ISNULL | JOIN | LATERAL
    | LEADING | LEFT | LIKE | LIMIT | NATURAL | NOT | NOTNULL | NULL | OFFSET | ON | OR | ORDER | OUTER
    | PRIMARY | QUALIFY | RIGHT | SELECT | SEMI | SIMILAR | SOME | TABLE | TABLESAMPLE | THEN | TO
    | TRAILING | TRUE | UNION | UNIQUE | USING | WHEN | WHERE | WINDOW | WITH
    ;

// The lexer reads bytes, so that every byte of a multi-byte character is a letter.

OPEN: '(';
CLOSE: ')';
OPEN_BRACKET: '[';
CLOSE_BRACKET: ']';
OPEN_BRACE: '{';
CLOSE_BRACE: '}';
COMMA: ',';
DOT: '.';
COLON: ':';
SEMICOLON: ';';
EQUAL: '=';
LESS: '<';
GREATER: '>';
MINUS: '-';
STAR: '*';
PERCENT_SIGN: '%';
ARROW: '->';
QUESTION_MARK: '?';

INTEGER: Digits;
DECIMAL: Mantissa;
FLOAT: Mantissa [eE] [+-]? Digits;
BAD_NUMBER: Mantissa Letter (Letter | [0-9])*;
STRING: '\'' (~'\'' | '\'\'')* '\'';
QUOTED_NAME: '"' (~'"' | '""')* '"' | '`' (~'`' | '``')* '`';
WORD: Letter (Letter | [0-9$])*;
DOLLAR_PARAMETER: '$' (Letter | [0-9])+;
HINT: '/*+' CommentText '*'+ '/';
BLOCK_COMMENT: '/*' CommentText '*'+ '/';
LINE_COMMENT: '--' ~'\n'*;
SPACE: [ \t\r\n\f]+;
UNCLOSED: '\'' (~'\'' | '\'\'')* | '"' (~'"' | '""')* | '`' (~'`' | '``')* | '/*' CommentText '*'*;
STRAY: .;

fragment Digits: [0-9]+ ('_' [0-9]+)*;
fragment Mantissa: Digits ('.' Digits?)? | '.' Digits;
fragment Letter: [a-zA-Z_\u0080-\u00FF];
fragment CommentText: (~'*' | '*'+ ~[*/])*;
