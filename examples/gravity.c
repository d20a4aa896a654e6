/* Four bodies under their own gravity, stepped by the leapfrog method. */
#define BODIES 4
#define SUBSTEPS 20
#define DT (1.0 / 30 / SUBSTEPS)
#define TRAIL 21

double mass[BODIES] = {60, 1.2, 0.6, 0.8};
double place[BODIES][3] = {{0, 0, 0}, {1.3, 0, 0}, {-2.1, 0.3, 0}, {0, -0.5, 2.9}};
double speed[BODIES][3] = {{-0.06, -0.02, 0.08}, {0, 0.7, -6.7}, {0, 0.8, 5.2}, {4.4, -0.2, 0}};

/* Where each body was in the last TRAIL frames, newest first. */
double past[BODIES][TRAIL][3];

void pull(int i, int j, double dt) {
  double gap[3], square = 0.01;
  for (int k = 0; k < 3; k++) {
    gap[k] = place[j][k] - place[i][k];
    square += gap[k] * gap[k];
  }
  for (int k = 0; k < 3; k++) speed[i][k] += dt * mass[j] * gap[k] / pow(square, 1.5);
}

void drift(double dt) {
  for (int i = 0; i < BODIES; i++)
    for (int k = 0; k < 3; k++) place[i][k] += dt * speed[i][k];
}

int advance(int frame) {
  for (int step = 0; frame > 0 && step < SUBSTEPS; step++) {
    drift(DT / 2);
    for (int i = 0; i < BODIES; i++)
      for (int j = 0; j < BODIES; j++)
        if (i != j) pull(i, j, DT);
    drift(DT / 2);
  }
  for (int i = 0; i < BODIES; i++)
    for (int age = TRAIL - 1; age >= 0; age--)
      for (int k = 0; k < 3; k++) past[i][age][k] = age > 0 && frame > 0 ? past[i][age - 1][k] : place[i][k];
  return frame;
}
