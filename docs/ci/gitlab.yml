# The gate in four shards. The image must have litmus installed.
# expected.csv lists the passes too, as ../ci.md shows, so a test that stops running fails the job.
litmus:
  stage: test
  parallel: 4
  script:
    - >-
      litmus run --suite gate --baseline expected.csv
      --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --json "shard-$CI_NODE_INDEX.json"
  artifacts:
    when: always
    paths: [shard-*.json]

litmus-report:
  stage: test
  needs: [litmus]
  when: always
  script:
    - litmus merge shard-*.json --json report.json --junit junit.xml --html report.html
  artifacts:
    when: always
    paths: [report.json, report.html]
    reports:
      junit: junit.xml
