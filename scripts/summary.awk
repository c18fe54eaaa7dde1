# Counts the results in ctest's output by where each test ran, which is the first part of its name.
/^ *[0-9]+\/[0-9]+ +Test +#[0-9]+: / {
  split($0, after_number, ": ")
  split(after_number[2], name, ".")
  place = name[1] ~ /^(gpu|large|sanitizer)$/ ? "gpu" : name[1]
  outcome = / Passed / ? "passed" : /\*\*\*Skipped/ ? "skipped" : "failed"
  count[place, outcome]++
  count["all", outcome]++
}

function show(title, place) {
  printf "%s %d passed, %d failed, %d skipped\n", title, count[place, "passed"], count[place, "failed"], count[place, "skipped"]
}

END {
  print ""
  show("  on a GPU           ", "gpu")
  show("  on the CPU executor", "executor")
  show("  on the host        ", "host")
  show("  builds and packages", "build")
  skipped_required = require_gpu == "true" && count["gpu", "skipped"] > 0
  if (skipped_required) print "GPU tests were skipped, which --require-gpu makes a failure."
  show("Tests:", "all")
  exit skipped_required || count["all", "failed"] > 0
}
