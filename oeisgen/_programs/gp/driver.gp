\\ oeisgen's side of a gp process. Its names all begin with oeis_.
\\ A reply stands between the bytes 2 and 3: a line of counts, one of the values that were found in
\\ strides, one of those that followed them, and any error.

oeis_proves = 0; oeis_probable = 0; oeis_serial = 0; oeis_answered = 0;

\\ The work is kept in globals, so that it can still be asked for after an interrupt.
oeis_clear() = oeis_values = List(); oeis_strides = List(); oeis_tried = 0; oeis_probable = 0;
oeis_clear();

oeis_stride = 128; oeis_word = sizebyte(1); oeis_word_bits = 8 * oeis_word / 3;
oeis_done() = oeis_stride * #oeis_strides + oeis_tried;

oeis_reply(label, fault) =
{
  print(Strchr(2), label, " ", oeis_serial, " ", oeis_done(), " ", oeis_probable);
  print(select(length, Vec(oeis_strides)), "\n", Vec(oeis_values), "\n", fault, Strchr(3));
  oeis_answered = oeis_serial;
}

oeis_do(serial, job) =
{
  oeis_clear(); oeis_serial = serial;
  oeis_reply("done", iferr(job(); "", E, Str(errname(E), " ", E)));
}

\\ This follows each job on a line of its own, since gp may drop the rest of a line without a word.
oeis_ensure(serial) =
{
  if(oeis_serial != serial, oeis_clear(); oeis_serial = serial);
  if(oeis_answered != serial, oeis_reply("done", "dropped"));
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

\\ Cheap units go a stride at a time, several times faster than singly. An error or a slow unit ends
\\ the sprint, and its stride is then done singly. Vecsmall and fromdigits take only integers, and
\\ a Vecsmall is printed twice as fast.
oeis_sprint(step, count, milliseconds) =
{
  my(due = getwalltime() + milliseconds, is_over = 0);
  iferr(alarm(1,
    forstep(i = 0, count - oeis_stride, oeis_stride,
      if(is_over = step(i) || getwalltime() > due, break))), E, );
  is_over;
}

oeis_terms(f, first, count, milliseconds, bits, sprints) =
{
  my(step = i ->
    my(terms = apply(f, [first + i .. first + i + oeis_stride - 1]), longest = exponent(terms));
    if(longest < oeis_word_bits - 1, terms = Vecsmall(terms), fromdigits(terms, 2));
    listput(oeis_strides, terms);
    longest > bits);
  if(sprints && oeis_sprint(step, count, milliseconds), return);
  my(due = getwalltime() + milliseconds, term);
  for(n = first + oeis_done(), first + count - 1,
    if(type(term = f(n)) != "t_INT", term = oeis_integer(term));
    listput(oeis_values, term); oeis_tried++;
    if(getwalltime() > due || exponent(term) > bits, break));
}

oeis_rows(f, first, count, milliseconds, bits, wanted) =
{
  my(due = getwalltime() + milliseconds, row);
  for(n = first, first + count - 1,
    listput(oeis_values, row = oeis_row(f(n)));
    if((wanted -= #row) <= 0 || getwalltime() > due || exponent(row) > bits, break));
}

\\ The candidates are a vector, or else the integers from `first` on.
oeis_search(f, first, count, milliseconds, wanted, sprints) =
{
  my(is_listed = type(first) == "t_VEC");
  my(step = i ->
    my(last = i + oeis_stride);
    my(ks = if(is_listed, first[i + 1 .. last], [first + i .. first + last - 1]));
    my(verdicts = apply(f, ks));
    fromdigits(verdicts, 2);
    listput(oeis_strides, ks = if(verdicts, vecextract(ks, select(abs, verdicts, 1)), []));
    (oeis_hits += #ks) >= wanted);
  oeis_hits = 0;
  if(sprints && oeis_sprint(step, count, milliseconds), return);
  my(due = getwalltime() + milliseconds, k, verdict);
  for(i = oeis_done() + 1, count,
    verdict = f(k = if(is_listed, first[i], first + i - 1));
    if(type(verdict) != "t_INT", verdict = oeis_integer(verdict));
    if(verdict, listput(oeis_values, k); oeis_hits++);
    oeis_tried++;
    if(oeis_hits >= wanted || getwalltime() > due, break));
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

\\ A real that misses an integer only in its last bits may be that integer, as log(1000)/log(10) is,
\\ and then each precision rounds it down or not by chance.
oeis_mind_tie(x) =
{
  my(last = exponent(x) - bitprecision(x));
  if(last < -64 && exponent(1 - frac(x)) < last + 16, error("oeis_tie"));
}

oeis_nearly_1 = 1. - 2^-48;
oeis_floor(x) = if(type(x) == "t_REAL" && frac(x) > oeis_nearly_1, oeis_mind_tie(x)); floor(x);
oeis_ceil(x) = if(type(x) == "t_REAL", -oeis_floor(-x), ceil(x));
oeis_mind_quotient(x, y) = if(type(x) == "t_REAL" || type(y) == "t_REAL", oeis_floor(x / y)); 1;
oeis_truncate(x) = if(type(x) == "t_REAL", sign(x) * oeis_floor(abs(x)), truncate(x));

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

\\ A loop over primes that begins below this does not reach 2^64.
oeis_first_prime(x) = if(x > oeis_large - 2^48, oeis_probable = 1); x;
