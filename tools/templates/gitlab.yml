# Add `include: .gitlab/modcheck.yml` to .gitlab-ci.yml, and set the CI/CD variable MODCHECK_GIT_URL
# to where modcheck's source can be cloned from. A pipeline schedule starts the campaign.
.modcheck:
  image: gcc:16
  variables:
    XDG_CACHE_HOME: $CI_PROJECT_DIR/.modcheck/cache
  cache:
    key: modcheck
    when: always
    paths: [.modcheck/]
  before_script:
    - test -d .modcheck/source || git clone -- "$MODCHECK_GIT_URL" .modcheck/source
    - git -C .modcheck/source pull --ff-only
    - .modcheck/source/tools/setup
  artifacts:
    when: always
    paths: [modcheck.html, corpus/]
    reports:
      junit: modcheck.xml

modcheck gate:
  extends: .modcheck
  rules:
    - if: $CI_PIPELINE_SOURCE != "schedule"
  script:
    - .modcheck/source/tools/run gate --junit modcheck.xml --html modcheck.html

modcheck campaign:
  extends: .modcheck
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  cache:
    paths: [.modcheck/, corpus/seeds/]
  script:
    - .modcheck/source/tools/run fuzz --time 45m --junit modcheck.xml --html modcheck.html
