title: Rebuild the shipped weights
description: >-
  Trains the teacher, has it label plain text, and trains every weight that the project ships.
  Run it from a checkout that has the `neural-train` extra and en_core_web_sm. README.md says what each step needs.

vars:
  # Absolute paths, or paths from the root of the checkout.
  gum: "assets/gum"
  unlabelled: "assets/unlabelled"
  words: 1000000

workflows:
  # From the committed labels, without the teacher.
  students: [cascade, english, multilingual]
  all: [repairs, teacher, label, cascade, english, multilingual]

commands:
  - name: repairs
    help: Count what each repair of GDTB's labels changes.
    script:
      - 'python run.py gold "${vars.gum}"'

  - name: teacher
    help: Fine-tune roberta-base on GUM and the written examples.
    script:
      - 'python run.py train_neural teacher "${vars.gum}" "${vars.unlabelled}" training/teacher'

  - name: label
    help: Have the teacher label the passages that data/teacher_labels.jsonl.xz lacks.
    script:
      - 'python run.py silver "${vars.unlabelled}" training/teacher --words ${vars.words}'

  - name: cascade
    help: Train the bundled cascade, for each kind of syntax.
    script:
      - 'python run.py train_cascade "${vars.gum}" "${vars.unlabelled}" spacy_discourse/weights/cascade'

  - name: english
    help: Train the bundled neural parser.
    script:
      - 'python run.py train_neural english "${vars.gum}" "${vars.unlabelled}" spacy_discourse/weights/neural'

  - name: multilingual
    help: Train the weights of packages/multilingual.
    script:
      - >-
        python run.py train_neural multilingual "${vars.gum}" "${vars.unlabelled}"
        packages/multilingual/spacy_discourse_multilingual/neural
