title: Rebuild the shipped weights
description: >-
  Trains every weight that the project ships. Run it from a checkout that has the `neural-train` extra and
  en_core_web_sm. README.md says what each step needs.

vars:
  # Absolute paths, or paths from the root of the checkout.
  gum: "assets/gum"
  unlabelled: "assets/unlabelled"
  labelled: "assets/labelled"
  words: 800000

workflows:
  # From the committed labels.
  all: [english, multilingual, cascade]

commands:
  - name: repairs
    help: Count what each repair of GDTB's labels changes.
    script:
      - 'python run.py gold "${vars.gum}"'

  - name: teacher
    help: Train the English neural parser's first rounds, and export them as the cascade's teacher.
    script:
      - 'python run.py train_neural english "${vars.gum}" "${vars.labelled}" training/teacher --rounds 2'

  - name: label
    help: Have the teacher label the passages that data/teacher_labels.jsonl.xz lacks.
    script:
      - 'python run.py silver "${vars.unlabelled}" "${vars.labelled}" training/teacher --words ${vars.words}'

  - name: cascade
    help: Train the bundled cascade, for each kind of syntax.
    script:
      - 'python run.py train_cascade "${vars.gum}" "${vars.unlabelled}" "${vars.labelled}" spacy_discourse/weights/cascade'

  - name: english
    help: Train the bundled neural parser.
    script:
      - 'python run.py train_neural english "${vars.gum}" "${vars.labelled}" spacy_discourse/weights/neural'

  - name: multilingual
    help: Train the weights of packages/multilingual.
    script:
      - >-
        python run.py train_neural multilingual "${vars.gum}" "${vars.labelled}"
        packages/multilingual/spacy_discourse_multilingual/neural
