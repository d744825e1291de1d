title: Train a discourse parser
description: >-
  Converts GUM or a corpus of your own, trains `discourse_parser` on it, scores the result and packages it.
  Change a variable with `--vars.NAME VALUE`. Paths are relative to this folder.

vars:
  gum_url: "https://codeload.github.com/amir-zeldes/gum/zip/72ce5ac14978a324c2fd18d49484e65292cbe316"
  # GUM from the asset, or a local folder with a train and a dev split, in any format that `convert` reads.
  corpus: "assets/gum"
  # The genres to train on, like "news,bio". Empty means all. Scoring is on the whole dev split.
  genres: ""
  # GUM's non-commercial genres are "essay,fiction,letter,podcast,whow".
  exclude_genres: ""
  # A file in configs/: blank or en_core_web_sm.
  config: "blank"
  lang: "en"
  # true starts from the bundled weights.
  onward: false
  name: "discourse"
  version: "0.1.0"
  # wheel, sdist, or none for the package's folder alone.
  build: "wheel"

directories: [assets, corpus, training, packages]

assets:
  # spaCy's git assets take a branch or a tag, but no commit.
  - dest: assets/gum.zip
    url: ${vars.gum_url}
    description: GUM 11 with its discourse relations. See LICENSE.txt in it for credit and licences.

workflows:
  all: [unpack, convert, train, evaluate, package]

commands:
  - name: unpack
    help: Unpack the GUM asset, unless the corpus is there already.
    script:
      - 'python scripts/unpack.py assets/gum.zip assets/gum "${vars.corpus}"'

  - name: convert
    help: Convert the train and dev splits to .spacy files.
    script:
      - >-
        python -m spacy_discourse convert "${vars.corpus}" corpus/train.spacy --split train --force
        --genres "${vars.genres}" --exclude-genres "${vars.exclude_genres}"
      - 'python -m spacy_discourse convert "${vars.corpus}" corpus/dev.spacy --split dev --force'
    deps: ["${vars.corpus}"]
    outputs: [corpus/train.spacy, corpus/dev.spacy]

  - name: train
    help: Train the parser.
    script:
      - >-
        python -m spacy train configs/${vars.config}.cfg --output training --nlp.lang ${vars.lang}
        --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy
        --initialize.components.discourse_parser.onward ${vars.onward}
    deps: [corpus/train.spacy, corpus/dev.spacy, "configs/${vars.config}.cfg"]
    outputs: [training/model-best]

  - name: evaluate
    help: Score the parser on the dev split.
    script:
      - python -m spacy evaluate training/model-best corpus/dev.spacy --output training/metrics.json
      # spaCy prints only its own scores.
      - python -m spacy_discourse evaluate corpus/dev.spacy --pipeline training/model-best
    deps: [training/model-best, corpus/dev.spacy]
    outputs: [training/metrics.json]

  - name: package
    help: Make an installable package of the pipeline.
    script:
      - >-
        python -m spacy package training/model-best packages --force
        --name ${vars.name} --version ${vars.version} --build ${vars.build}
    deps: [training/model-best]
    outputs_no_cache: ["packages/${vars.lang}_${vars.name}-${vars.version}"]
