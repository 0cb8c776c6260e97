// BigQuery's legacy SQL, as documented and as real queries write it: a comma may trail any list,
// and many keywords are also names. TokenScanner supplies the tokens. The advice at the top of
// GoogleSql.g4 holds here too.
grammar LegacySql;

tokens { WORD, QUOTED_NAME, STRING, INTEGER, FLOAT, DIGIT_WORD, POSITIONAL_PARAMETER, NAMED_PARAMETER }

statement : (query | '(' query ')') (ignoreCase='IGNORE' 'CASE')? (';'+ second='SELECT' | ';'* EOF) ;
wholeExpression : expression EOF ;

query
  : 'SELECT' item (',' item)* ','?
    ('FROM' from)? (where omit? | omit where?)? groupBy? ('HAVING' having=expression ','?)?
    (orderBy ','?)? ('LIMIT' limit=INTEGER ('OFFSET' offset=INTEGER)?)?
  ;

item : (path '.')? '*' | expression alias? ;
alias : 'AS'? path ;
where : 'WHERE' expression ','? ;
omit : 'OMIT' path 'IF' expression ;
groupBy : 'GROUP' 'EACH'? 'BY' (rollup='ROLLUP' '(' expressions ')' | expressions) ;
orderBy : 'ORDER' 'BY' sortKey (',' sortKey)* ;
sortKey : expression ('ASC' | descending='DESC')? ;
expressions : expression (',' expression)* ','? ;

from : joined (',' joined)* ','? ;

joined
  : aliasedSource
  | joined ','? kind=('INNER' | 'CROSS' | 'LEFT' | 'RIGHT' | 'FULL')? outer='OUTER'? 'JOIN' 'EACH'?
    aliasedSource ('ON' expression)?
  ;

aliasedSource : source alias? ;

source
  : tableName                                                                     # table
  | '(' query ')'                                                                 # subquery
  | '(' from ')'                                                                  # parenthesizedSource
  | 'FLATTEN' '(' (aliasedSource ',' path | query (',' path)?) ')'                # flatten
  | ('TABLE_DATE_RANGE' | strict='TABLE_DATE_RANGE_STRICT')
    '(' tableName ',' expression ',' expression ')'                               # dateRange
  | 'TABLE_QUERY' '(' tableName ',' STRING ')'                                    # tableQuery
  | WORD '(' (aliasedSource (',' expression)* | query) ')'                        # tableFunction
  ;

tableName : QUOTED_NAME | tablePart (('.' | ':' | '-') tablePart)* '.'? ;
tablePart : WORD | INTEGER | FLOAT | DIGIT_WORD | 'ROW' | 'ROWS' | 'RANGE' | 'CURRENT' ;

expression : conjunction (('OR' | '||') conjunction)* ;
conjunction : negation (('AND' | '&&') negation)* ;
negation : 'NOT' negation | predicate ;

predicate
  : operand                                                                       # plain
  | predicate operator=('=' | '==' | '!=' | '<>' | '<' | '<=' | '>' | '>=') operand # comparison
  | predicate not='NOT'? operator=('LIKE' | 'CONTAINS') operand                   # match
  | predicate not='NOT'? 'BETWEEN' operand 'AND' operand                          # between
  | predicate not='NOT'? 'IN' '(' (query | expressions) ')'                       # in
  | predicate 'IS' not='NOT'? truth=('NULL' | 'TRUE' | 'FALSE')                   # is
  ;

operand
  : term within?
  | operator=('+' | '-' | '~' | '!') operand
  | operand operator=('*' | '/' | '%') operand
  | operand operator=('+' | '-') operand
  | operand operator=('<<' | '>>') operand
  | operand operator='&' operand
  | operand operator='^' operand
  | operand operator='|' operand
  ;

within : 'WITHIN' path ;

term
  : ('NULL' | 'TRUE' | 'FALSE' | INTEGER | FLOAT | STRING)                        # literal
  | function=(WORD | 'IF' | 'LEFT' | 'RIGHT')
    '(' distinct='DISTINCT'? (all='*' | expressions)? ')' window?                 # call
  | (POSITIONAL_PARAMETER | NAMED_PARAMETER)                                      # parameter
  | path                                                                          # field
  | 'CAST' '(' expression 'AS' WORD ')'                                           # cast
  | 'CASE' (when+ | subject=expression when+) ('ELSE' otherwise=expression)? 'END' # caseExpression
  | '(' query ')'                                                                 # scalarSubquery
  | '(' expression ')'                                                            # parenthesized
  ;

when : 'WHEN' expression 'THEN' expression ;
window : 'OVER' '(' ('PARTITION' 'BY' expressions)? (orderBy ','?)? frame? ')' ;
frame : unit=('ROWS' | 'RANGE') (bound | 'BETWEEN' bound 'AND' bound) ;
bound : 'CURRENT' 'ROW' | ('UNBOUNDED' | operand) direction=('PRECEDING' | 'FOLLOWING') ;

path : name ('.' name)* ;

name
  : WORD | QUOTED_NAME
  | 'AND' | 'CURRENT' | 'DESC' | 'END' | 'GROUP' | 'IF' | 'IS' | 'OFFSET' | 'OMIT' | 'ORDER'
  | 'RANGE' | 'ROLLUP' | 'ROW' | 'ROWS' | 'WHEN'
  ;
