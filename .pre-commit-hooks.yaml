- id: oeisgen-check
  name: oeisgen check
  description: Check OEIS b-files and entries against their generators and published terms.
  entry: oeisgen check
  language: python
  files: '(^|/)(b[0-9]+\.txt|b_\w+\.txt|A[0-9]{6}\.(txt|json)|[^/]+\.seq)$'
