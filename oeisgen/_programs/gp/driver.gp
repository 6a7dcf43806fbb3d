\\ oeisgen's side of a gp process. Its names all begin with oeis_.
\\ A reply stands between the bytes 2 and 3: a vector, and then a line with any error.

oeis_proves = 0; oeis_probable = 0; oeis_order = 0; oeis_unit = 0; oeis_values = List();

oeis_reply(serial, fault) =
{
  print1(Strchr(2), [serial, oeis_order, oeis_unit, oeis_probable, Vec(oeis_values)]);
  print("\n", fault, Strchr(3));
}

\\ The work is kept in globals, so that it can still be asked for after an interrupt.
oeis_do(serial, job) =
{
  oeis_values = List(); oeis_unit = 0; oeis_probable = 0; oeis_order = serial;
  oeis_reply(serial, iferr(job(); "", E, Str(errname(E), " ", E)));
}

oeis_integer(x) =
{
  if(type(x = simplify(x)) != "t_INT", error("oeis ", type(x), " ", x));
  x;
}

oeis_is_list(x) = setsearch(["t_COL", "t_LIST", "t_VEC", "t_VECSMALL"], type(x));

oeis_row(x) =
{
  if(!oeis_is_list(x), error("oeis_row ", type(x), " ", x));
  apply(oeis_integer, Vec(x));
}

oeis_terms(f, first, last, milliseconds, bits) =
{
  my(due = getwalltime() + milliseconds, term);
  for(n = first, last,
    if(type(term = f(n)) != "t_INT", term = oeis_integer(term));
    listput(oeis_values, term);
    if(getwalltime() > due || exponent(term) > bits, break));
}

oeis_rows(f, first, last, milliseconds, bits, wanted) =
{
  my(due = getwalltime() + milliseconds, row);
  for(n = first, last,
    listput(oeis_values, row = oeis_row(f(n)));
    if((wanted -= #row) <= 0 || getwalltime() > due || exponent(row) > bits, break));
}

\\ oeis_unit counts the candidates that are done. Without a vector of them, all integers are.
oeis_search(f, first, count, candidates, milliseconds, wanted) =
{
  my(due = getwalltime() + milliseconds, k, verdict);
  for(i = 1, count,
    verdict = f(k = if(candidates, candidates[i], first + i - 1));
    if(type(verdict) != "t_INT", verdict = oeis_integer(verdict));
    if(verdict, listput(oeis_values, k); wanted--);
    oeis_unit = i;
    if(!wanted || getwalltime() > due, break));
}

\\ The terms in a value, which may be a table as a vector of rows.
oeis_listed(x) =
{
  if(!oeis_is_list(x), error("oeis_row ", type(x), " ", x));
  for(i = 1, #x,
    my(row = if(oeis_is_list(x[i]), x[i], [x[i]]));
    for(j = 1, #row, listput(oeis_values, oeis_integer(row[j]))));
}

\\ The significant digits of a constant, less the last few of a real.
oeis_digits(x, count) =
{
  if(type(x) == "t_REAL", count = min(count, precision(x) - 10),
     type(x) != "t_FRAC", error("oeis_row ", type(x), " ", x));
  x = abs(x); x *= 10^(count - 1 - floor(log(x) / log(10)));
  oeis_listed(digits(floor(x)));
}

\\ No composite below 2^64 passes gp's test for a probable prime.
oeis_large = 2^64;

oeis_is_sure(p) = if(p < oeis_large, 1, oeis_proves, isprime(p), oeis_probable = 1);

oeis_ispseudoprime(x, flag = 0) =
{
  if(type(x) == "t_INT", ispseudoprime(x, flag) && oeis_is_sure(x),
     oeis_is_list(x), apply(y -> oeis_ispseudoprime(y, flag), x),
     ispseudoprime(x, flag));
}

oeis_nextprime(x) = while(!oeis_is_sure(x = nextprime(x)), x++); x;

oeis_precprime(x) = while(!oeis_is_sure(x = precprime(x)), x--); x;

oeis_factored(x) = if(type(x) == "t_INT" && abs(x) > oeis_large, oeis_probable = 1); x;
