# OpenCV's semi-global matcher on one thread. It reads two images, and then matches them once for each input line.
# The settings are those that do best on Cones: a padded left edge, 5x5 blocks and the three-way mode.
import sys

import cv2
import numpy as np

cv2.setNumThreads(1)
DISPARITY_COUNT, BLOCK_SIZE = 64, 5
left, right = (cv2.imread(path) for path in sys.argv[1:3])
matcher = cv2.StereoSGBM_create(0, DISPARITY_COUNT, BLOCK_SIZE, 24 * BLOCK_SIZE**2, 96 * BLOCK_SIZE**2, 1, 0, 10, 100, 2, cv2.STEREO_SGBM_MODE_SGBM_3WAY)

for line in sys.stdin:
    if line.strip() == 'match':
        matcher.compute(left, right)
    else:
        padded = (cv2.copyMakeBorder(image, 0, 0, DISPARITY_COUNT, 0, cv2.BORDER_REPLICATE) for image in (left, right))
        disparities = matcher.compute(*padded)[:, DISPARITY_COUNT:] / 16
        columns = np.arange(disparities.shape[1])
        for row in disparities:
            # Each run of invalid pixels takes the smaller disparity of its two ends.
            padded_row = np.append(row, np.inf)
            before = np.maximum.accumulate(np.where(row >= 0, columns, -1))
            after = np.minimum.accumulate(np.where(row >= 0, columns, len(row))[::-1])[::-1]
            row[:] = np.minimum(padded_row[before], padded_row[after])
        disparities.astype('<f4').tofile(line.strip())
    print('done', flush=True)
