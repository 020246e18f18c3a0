FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
# It offers GCC 16.
RUN apt-get update && apt-get install -y software-properties-common && add-apt-repository --yes ppa:ubuntu-toolchain-r/test
# Where modcheck's source can be cloned from.
ARG MODCHECK_GIT_URL
RUN git clone --depth 1 -- "$MODCHECK_GIT_URL" "$SRC/modcheck"
COPY . $SRC/project
WORKDIR $SRC/project
COPY .clusterfuzzlite/build.sh $SRC/
