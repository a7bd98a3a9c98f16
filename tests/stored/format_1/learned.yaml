# Learned from tennis.csv (dee7b05e)
impel: 1
description: Predicts play by a decision tree with 5 leaves.

inputs:
  outlook: {values: [sunny, overcast, rain]}
  humidity: {values: [high, normal]}
  wind: {values: [weak, strong]}

actions:
  "no": {}
  "yes": {}

decide:
  switch: outlook
  cases:
    sunny: {switch: humidity, cases: {high: "no", normal: "yes"}}
    overcast: "yes"
    rain: {switch: wind, cases: {weak: "yes", strong: "no"}}
